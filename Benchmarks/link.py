"""A slow link to a server, which counts the requests that cross it."""

import threading
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Link(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, url: str, delay: float, has_batches: bool = True) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.target = urlsplit(url)
        self.delay = delay
        self.has_batches = has_batches
        self.requests: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}{self.target.path}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Relay(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Link

    def relay(self) -> None:
        link = self.server
        link.requests.append(f"{self.command} {self.path}")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_hidden = self.path.endswith("/batch") and not link.has_batches
        connection = HTTPConnection(link.target.netloc)
        connection.request(self.command, "/missing" if is_hidden else self.path, body, dict(self.headers))
        reply = connection.getresponse()
        content = reply.read()
        connection.close()
        time.sleep(link.delay)
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = relay
