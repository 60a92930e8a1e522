"""A WebSocket server that shares no code with Strata. It prints its port first.

With a certificate and a key as arguments, it speaks wss.
"""

import asyncio
import ssl
import sys

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed


async def obey(socket: ServerConnection, message: str | bytes) -> None:
    if message == "fragments":
        await socket.send(["한", "글 in ", "pieces"])
    elif message == "ping":
        await (await socket.ping())
        await socket.send("got a pong")
    elif message == "close":
        await socket.close()
    elif message == "abort":
        socket.transport.abort()
    elif message == "go deaf":
        socket.transport.pause_reading()
    elif isinstance(message, str) and message.startswith("size "):
        await socket.send(bytes(int(message.removeprefix("size "))))
    else:
        await socket.send(message)


async def converse(socket: ServerConnection) -> None:
    try:
        async for message in socket:
            await obey(socket, message)
    except ConnectionClosed:
        return


async def main() -> None:
    tls = None
    if len(sys.argv) == 3:
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(sys.argv[1], sys.argv[2])
    async with serve(converse, "127.0.0.1", 0, ssl=tls, max_size=None) as server:
        print(next(iter(server.sockets)).getsockname()[1], flush=True)
        await server.serve_forever()


asyncio.run(main())
