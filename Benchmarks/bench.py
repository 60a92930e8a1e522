"""Strata beside its peers, against one `strata serve`. scripts/bench runs this."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import measure
from measure import Samples, in_turn, judge, ratio, seconds, show

STRATA, HTTP_BENCH, URL, *CHOSEN = sys.argv[1:]
PASSWORD = "demo-password"


def strata(home: str, *arguments: str) -> list[str]:
    return ["env", f"STRATA_HOME={home}", STRATA, "--server", URL, *arguments]


def fetch(path: str, *options: str) -> Any:
    return json.loads(subprocess.check_output(["curl", "-sSf", *options, URL + path]))


def token(email: str) -> str:
    body = json.dumps({"email": email, "password": PASSWORD})
    return str(fetch("/auth/login", "-d", body)["access_token"])


def sign_in_afresh(home: str, email: str) -> None:
    shutil.rmtree(home, ignore_errors=True)
    seconds(strata(home, "login", email, "--password-stdin"), PASSWORD.encode())


def start() -> None:
    print(f"\nThe binary has {Path(STRATA).stat().st_size / 2**20:.1f} MB")
    sign_in_afresh("start", "demo@example.com")
    os.environ["STRATA_HOME"] = "start"
    bearer = f"Authorization: Bearer {token('demo@example.com')}"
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
    os.environ["TOKEN"] = token("demo@example.com")

    def rate(client: str, width: int) -> float:
        return float(subprocess.check_output([HTTP_BENCH, client, URL + "/health", "6400", str(width)]))

    for width, target in ((1, 4), (64, 6)):
        results = in_turn(5, {client: partial(rate, client, width) for client in ("strata", "urlsession", "libcurl")})
        show(f"Requests, {width} at a time", results, "a second")
        judge("ratio", ratio(results), at_least=target)


def import_rows(count: int, email: str) -> tuple[float, float]:
    words = ("Walnut", "Brass", "Linen", "Pocket", "유자", "Smoked", "Studio")
    rows = (
        f'{words[n % 7]} thing {n:06}x,{n % 900}.50,books,Kept on shelf {n % 97}.,"a{n % 9},b"\n' for n in range(count)
    )
    Path("rows.csv").write_text("name,price,category,description,tags\n" + "".join(rows))
    shutil.rmtree("importer", ignore_errors=True)
    seconds(strata("importer", "register", email, "name=Bench", "--password-stdin"), PASSWORD.encode())
    return measure.seconds_and_megabytes(strata("importer", "import", "rows.csv"))


def sync_afresh(count: int) -> tuple[float, float]:
    sign_in_afresh(f"home{count}", f"{count}-0@example.com")
    return measure.seconds_and_megabytes(strata(f"home{count}", "sync"))


def show_growth(title: str, runs: dict[int, list[tuple[float, float]]]) -> None:
    times = {f"{count:,} items": [run[0] for run in each] for count, each in runs.items()}
    show(title, times, "s")
    judge("ratio", ratio(times), at_most=11)
    judge("peak MB", max(run[1] for run in runs[100_000]), at_most=100)


def exports() -> None:
    email = "100000-0@example.com"
    bearer = f"Authorization: Bearer {token(email)}"
    pages = ["/feed?limit=1000"]
    while (page := fetch(pages[-1], "-H", bearer))["has_more"]:
        pages.append(f"/feed?limit=1000&after={page['next_cursor']}")
    changed = [change["id"] for change in page["data"][-10:]]
    results: dict[str, Samples] = {"first export": [], "curl": [], "again": []}
    for turn in range(5):
        sign_in_afresh("exporter", email)
        results["first export"].append(seconds(strata("exporter", "export", "all.csv")))
        results["curl"].append(seconds(["curl", "-sSf", "-H", bearer, *(URL + path for path in pages)]))
        for item in changed:
            fetch(f"/items/{item}", "-H", bearer, "-X", "PATCH", "-d", f'{{"price": {turn}}}')
        results["again"].append(seconds(strata("exporter", "export", "all.csv")))
    show("export of 100,000 items, beside curl on the same pages", results, "s")
    judge("first, ratio", ratio(results), at_most=4)
    judge("after 10 changes, ratio", ratio({name: results[name] for name in ("again", "curl")}), at_most=1)


def catalogue() -> None:
    sizes = (100_000, 10_000)
    show_growth("import", {n: [import_rows(n, f"{n}-{turn}@example.com") for turn in range(3)] for n in sizes})
    show_growth("sync with an empty stored copy", {n: [sync_afresh(n) for _ in range(5)] for n in sizes})
    searches = {f"{n:,} items": strata(f"home{n}", "--offline", "search", "004321x") for n in sizes}
    results = in_turn(50, {name: partial(seconds, command) for name, command in searches.items()})
    show("Offline search for one item, whole process", results, "ms", 1000)
    judge("ratio", ratio(results), at_most=1.5)
    exports()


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
        return measure.seconds_and_megabytes([HTTP_BENCH, "transfer", f"http://127.0.0.1:{server.server_port}", "big"])[
            1
        ]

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
    for group in (start, requests, catalogue, transfer, idle):
        if not CHOSEN or group.__name__ in CHOSEN:
            group()
