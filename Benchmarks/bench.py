"""Strata beside its peers, against one `strata serve`. scripts/bench runs this."""

import os
import subprocess
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import measure
from catalogue import catalogue, large, outbox
from client import CHOSEN, IN_PROCESS, PASSWORD, STRATA, URL, Account
from library import library
from measure import in_turn, judge, ratio, seconds, show
from questions import questions
from sweep import sweep
from trips import trips


def start() -> None:
    print(f"\nThe binary has {Path(STRATA).stat().st_size / 2**20:.1f} MB")
    demo = Account("demo@example.com")
    os.environ["STRATA_HOME"] = demo.new_machine().home
    bearer = demo.bearer()
    commands = {
        "strata": [STRATA, "--server", URL, "--json", "items", "list"],
        "curl": ["curl", "-sSf", "-H", bearer, URL + "/items"],
    }
    results = in_turn(100, {name: partial(seconds, command) for name, command in commands.items()})
    httpie = ["http", "--ignore-stdin", "--check-status", URL + "/items", bearer]
    results |= in_turn(10, {"HTTPie": partial(seconds, httpie)})
    show("--json items list, whole process", results, "ms", 1000)
    judge("ratio", ratio(results), at_most=1.5)

    seconds([STRATA, "login", "demo@example.com", "--password-stdin"], PASSWORD.encode())
    prompts = {
        "strata": ([STRATA], "›"),
        "litecli": (["litecli", "x.db"], "x.db>"),
        "sqlite3": (["sqlite3", "x.db"], "sqlite>"),
    }
    results = in_turn(20, {name: partial(measure.seconds_to_prompt, *job) for name, job in prompts.items()})
    show("Start to prompt, built-in server", results, "ms", 1000)
    judge("ratio", ratio(results), at_most=0.1)


def requests() -> None:
    os.environ["TOKEN"] = Account("demo@example.com").token()

    def rate(client: str, width: int) -> float:
        return float(subprocess.check_output([IN_PROCESS, client, URL + "/health", "6400", str(width)]))

    for width, target in ((1, 4), (64, 6)):
        results = in_turn(5, {client: partial(rate, client, width) for client in ("strata", "urlsession", "libcurl")})
        show(f"Requests, {width} at a time", results, "a second")
        judge("ratio to URLSession", ratio(results), at_least=target)


class Echo(BaseHTTPRequestHandler):
    """Answers with as many bytes as it was sent. The demo server takes only 20 MB."""

    def do_POST(self) -> None:
        size = int(self.headers["Content-Length"])
        pieces = [min(2**20, size - done) for done in range(0, size, 2**20)]
        for piece in pieces:
            self.rfile.read(piece)
        self.send_response_only(200)
        self.send_header("Content-Length", str(size))
        self.end_headers()
        for piece in pieces:
            self.wfile.write(bytes(piece))


def transfer() -> None:
    server = HTTPServer(("127.0.0.1", 0), Echo)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    def peak(megabytes: int) -> float:
        Path("big").write_bytes(bytes(megabytes << 20))
        url = f"http://127.0.0.1:{server.server_port}"
        return measure.seconds_and_megabytes([IN_PROCESS, "transfer", url, "big"])[1]

    results = in_turn(3, {f"{size} MB": partial(peak, size) for size in (200, 2)})
    show("Peak memory of an upload and a download", results, "MB")
    judge("MB more", max(results["200 MB"]) - min(results["2 MB"]), at_most=10)


def idle() -> None:
    os.environ["STRATA_HOME"] = "idle"
    seconds([STRATA, "login", "demo@example.com", "--password-stdin"], PASSWORD.encode())
    with measure.on_terminal([STRATA]) as (pid, terminal):
        measure.wait_for(terminal, "›")
        os.write(terminal, b"watch\n")
        measure.wait_for(terminal, "Watching for changes")
        time.sleep(2)
        before = measure.processor_seconds(pid)
        time.sleep(60)
        print("\nA shell that is watching, with its built-in server, for a minute")
        judge("% of a core", (measure.processor_seconds(pid) - before) / 60 * 100, at_most=0.1)


if __name__ == "__main__":
    os.environ.update(HOME=os.getcwd(), TERM="xterm", no_proxy="127.0.0.1")
    for group in (library, start, requests, catalogue, outbox, trips, questions, large, transfer, idle, sweep):
        if not CHOSEN or group.__name__ in CHOSEN:
            group()
