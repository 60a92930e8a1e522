"""The sync library, beside a store that is written by hand on SQLite's C API."""

import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from catalogue import csv_file, rows
from client import IN_PROCESS, URL, Account
from measure import Samples, judge, ratio, seconds_and_megabytes, show

LIBRARY = str(Path(IN_PROCESS).with_name("library"))
CATEGORIES = ("electronics", "clothing", "books", "food", "other")
# For each line that the programs print: its title, and the goal as a share of the time of GRDB.
WORK = {
    "screen": ("the first 50 rows, filtered and sorted by an indexed field", 0.5),
    "write_to_screen": ("one offline edit, and those rows again", 0.75),
    "scan": ("the first 50, sorted by a field with no index", 1),
    "read_all": ("every row, as structs", 0.5),
    "write": ("one offline edit, flushed", 1),
    "first_sync": ("first sync", 0.5),
}


def figures(*command: str) -> dict[str, float]:
    """Runs a program with an empty folder as its last argument. Each line of its output is a name and a number."""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        lines = subprocess.check_output([*command, folder], text=True).splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def token_for(count: int) -> str:
    account = Account.new()
    records = [row | {"category": CATEGORIES[n % 5]} for n, row in enumerate(rows(count))]
    account.new_machine().run("import", csv_file(records))
    return account.token()


def compare(count: int, token: str) -> None:
    """$PEER may name a program on GRDB to time too. It gets a URL, a token and a folder, and prints the same lines."""
    programs = {"strata": [LIBRARY, "strata"]}
    if peer := os.environ.get("PEER"):
        programs["peer"] = [peer]
    programs |= {"SQLite's C API": [LIBRARY, "sqlite"], "fetch and decode only": [LIBRARY, "fetch"]}
    results: dict[str, dict[str, Samples]] = defaultdict(lambda: defaultdict(list))
    for _ in range(5):
        for name, command in programs.items():
            for work, value in figures(*command, URL, token).items():
                results[work][name].append(value)
    assert all(samples == [count] * 5 for samples in results["rows"].values())
    for work, (title, goal) in WORK.items():
        show(f"{count:,} items: {title}", results[work], "ms")
        if peer:
            judge("ratio", ratio(results[work]), at_most=goal)


def library() -> None:
    if "PEER" not in os.environ:
        print("\nPEER is not set, so the goals that are shares of the time of GRDB are not judged.")
    tokens = {count: token_for(count) for count in (2_500, 20_000, 100_000)}
    for count, token in tokens.items():
        compare(count, token)

    print("\nThe library's first sync of 100,000 items")
    with tempfile.TemporaryDirectory(dir=".") as folder:
        judge("peak MB", seconds_and_megabytes([LIBRARY, "first-sync", URL, tokens[100_000], folder])[1], at_most=60)

    rounds = [{count: figures(LIBRARY, "observers", str(count)) for count in (100_000, 1_000)} for _ in range(5)]
    runs = {count: [each[count] for each in rounds] for count in rounds[0]}
    for work, title in (("screen", "an indexed screen"), ("write_to_observers", "an edit, until 10 observers have it")):
        results = {f"{count:,} rows": [run[work] for run in each] for count, each in runs.items()}
        show(f"With 20 observers: {title}", results, "ms")
        judge("ratio", ratio(results), at_most=1.2)
    judge("queries by observers of another collection", sum(run["other_queries"] for run in runs[100_000]), at_most=0)
