"""Just enough of the reference API to sign in, with one awkward behaviour. It prints its port first.

Usage: awkward_peer.py BEHAVIOUR [CERTIFICATE KEY]. With a certificate it speaks HTTP/2.
"""

import base64
import hashlib
import json
import socket
import ssl
import sys
import threading
import time

import h2.config
import h2.connection
import h2.events

BEHAVIOUR, *TLS_FILES = sys.argv[1:]
WHEN = "2026-01-01T00:00:00Z"
# One object that reads as tokens, as a user, as an item and as an empty list.
EVERYTHING = json.dumps(
    {"access_token": "a", "refresh_token": "r", "id": "1", "full_name": "Me", "is_pro": False, "reg_date": WHEN}
    | {"name": "Lamp", "price": "1", "category": "other", "tags": [], "version": 1}
    | {"created_at": WHEN, "updated_at": WHEN, "data": [], "has_more": False, "next_cursor": "c"}
    | {"meta": {"total_pages": 1, "total_count": 0}}
).encode()
has_gone_deaf = threading.Event()


def speak_http2(client: socket.socket) -> None:
    connection = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))
    connection.initiate_connection()
    is_last = False
    while data := client.recv(65536):
        for event in connection.receive_data(data):
            if isinstance(event, h2.events.RequestReceived):
                path = dict(event.headers)[b":path"]
                is_last = path == b"/users/last"
                if path == b"/users/deaf" and not has_gone_deaf.is_set():
                    has_gone_deaf.set()
                    time.sleep(60)
            if isinstance(event, h2.events.StreamEnded):
                connection.send_headers(event.stream_id, [(":status", "200")])
                connection.send_data(event.stream_id, EVERYTHING, end_stream=True)
        if is_last:
            connection.close_connection()
            client.sendall(connection.data_to_send())
            time.sleep(60)
        client.sendall(connection.data_to_send())


def accept_socket(client: socket.socket, key: str) -> None:
    proof = base64.b64encode(hashlib.sha1((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").encode()).digest()).decode()
    hints = "HTTP/1.1 103 Early Hints\r\n\r\n" if BEHAVIOUR == "early-hints" else ""
    second = "Connection: keep-alive\r\n" if BEHAVIOUR == "two-connection-headers" else ""
    head = f"{hints}HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n{second}"
    client.sendall(f"{head}Sec-WebSocket-Accept: {proof}\r\n\r\n".encode())
    if BEHAVIOUR == "closes-with-1012":
        client.sendall(b"\x88\x02" + (1012).to_bytes(2, "big"))
        print("closed", flush=True)
    client.recv(100)


def speak_http1(client: socket.socket) -> None:
    stream = client.makefile("rb")
    line = stream.readline()
    headers: dict[str, str] = {}
    while header := stream.readline().strip():
        name, _, value = header.decode().partition(": ")
        headers[name.lower()] = value
    if key := headers.get("sec-websocket-key"):
        return accept_socket(client, key)
    if BEHAVIOUR == "refuses-early" and b"/image" in line:
        return client.sendall(b"HTTP/1.1 413 X\r\nContent-Length: 100\r\nConnection: close\r\n\r\n")
    left = int(headers.get("content-length", 0))
    if "expect" in headers:
        client.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
    while left > 0 and (piece := stream.read(min(left, 16384))):
        left -= len(piece)
        time.sleep(0.02 if BEHAVIOUR == "reads-slowly" else 0)
    client.sendall(b"HTTP/1.1 200 X\r\nConnection: close\r\nContent-Length: %d\r\n\r\n" % len(EVERYTHING) + EVERYTHING)


def serve(client: socket.socket) -> None:
    if TLS_FILES:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(TLS_FILES[0], TLS_FILES[1])
        tls.set_alpn_protocols(["h2"])
        client = tls.wrap_socket(client, server_side=True)
    with client:
        if TLS_FILES:
            speak_http2(client)
        else:
            speak_http1(client)


with socket.create_server(("127.0.0.1", 0)) as listener:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 32768)
    print(listener.getsockname()[1], flush=True)
    while True:
        threading.Thread(target=serve, args=(listener.accept()[0],), daemon=True).start()
