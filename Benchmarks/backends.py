"""Starts a server of each backend, and gives an account on it that has no records."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client import NUMBERS, Account

EXAMPLES = Path(__file__).resolve().parents[1] / "Examples"
SIGN_IN = {"django": ("demo", "/api"), "pocketbase": ("demo@example.com", "")}


@contextmanager
def empty_account(api: str) -> Iterator[Account]:
    if api == "reference":
        yield Account.new()
        return
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    environment = os.environ | {"SHOP_DATA": str(Path(f"shop{next(NUMBERS)}").resolve())}
    server = subprocess.Popen(
        [EXAMPLES / api / "run", str(port)], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        while not is_listening(port):
            if server.poll() is not None:
                raise RuntimeError(f"Examples/{api}/run has ended. Run it by itself to see why.")
            time.sleep(0.1)
        name, path = SIGN_IN[api]
        account = Account(name, api, f"http://127.0.0.1:{port}{path}")
        account.new_machine().run("items", "delete", "--where", "price>=0", "--yes")
        yield account
    finally:
        server.terminate()
        server.wait()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
