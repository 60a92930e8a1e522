"""Every command on records, on each backend and at each size, to find what grows faster than its job."""

import os
import random
import shlex
import statistics
import subprocess
import time
from collections import defaultdict
from typing import Any

import measure
from backends import empty_account
from catalogue import csv_file
from client import IN_PROCESS, Account, Machine
from link import Link

# The largest sizes are chosen so that the whole sweep takes under ten minutes.
SIZES = {"reference": (100, 20_000), "pocketbase": (100, 5_000), "django": (100, 250)}
# What to do once, to all the records. {c} is the collection, {text} its title, and {number} a field that can rise.
JOBS = [
    "{c} list --all",
    "{c} list --all --json",
    "export out.csv --collection {c} --yes",
    "export out.json --collection {c} --yes",
    "import out.csv --collection {c} --yes",  # It changes nothing.
    "{c} edit --where {number}>=0 {number}+=1 --yes",
    "undo --yes",
]
# What should cost little, however many records there are. {id} is one of them, and {n} is new each time.
QUICK = [
    "{c} list",
    "{c} list --per-page 100",
    "{c} list --page 5 --sort {number}",
    "{c} list --where {number}<3",
    "{c} list --offline",
    "search 유자차 --collection {c}",
    "search 유자차 --collection {c} --offline",
    "{c} show {id}",
    "{c} add {text}=New{n} {new}",
    "{c} edit {id} {text}=Other{n}",
    "sync",
    "status",
    "outbox",
    "whoami",
]
Table = dict[str, list[str]]


def text(chance: random.Random, words: int) -> str:
    syllables = "유자차 나무 국화 바람 ra mo len quiz ba tor ül"
    return " ".join("".join(chance.choices(syllables.split(), k=chance.randint(1, 3))) for _ in range(words))


def records(collection: str, count: int, items: list[str]) -> list[dict[str, Any]]:
    """One in fifty has a long text."""
    chance = random.Random(count)
    made: list[dict[str, Any]] = []
    for n in range(count):
        title, number = f"{text(chance, 2)} {chance.getrandbits(48):x}", chance.randint(1, 900)
        long = text(chance, 600 if n % 50 == 0 else 12)
        if collection == "items":
            made.append({"name": title, "price": number, "description": long, "tags": text(chance, 1)})
        else:
            made.append({"customer": title, "item": chance.choice(items), "quantity": number, "note": long})
    return made


def job(machine: Machine, line: str) -> str:
    took, peak = measure.seconds_and_megabytes(machine.command(*shlex.split(line)))
    return f"{took:.2f} s {peak:.0f} MB"


def quick(machine: Machine, link: Link, linked: Machine, lines: list[str]) -> str:
    """Milliseconds for one command: by itself, piped and at the prompt; then with its requests over the slow link.

    A failure stops the sweep, but at the prompt it would go unnoticed.
    """
    alone = statistics.median(machine.run(*shlex.split(line)) for line in lines[:3])
    quoted = [shlex.join(shlex.split(line)) + "\n" for line in lines]
    piped = machine.run(stdin="".join(quoted[3:8])) / 5
    with measure.on_terminal(machine.command()) as (_, terminal):
        measure.wait_for(terminal, "›")
        times = []
        for line in quoted[8:11]:
            start = time.perf_counter()
            os.write(terminal, line.encode())
            measure.wait_for(terminal, "\n", "›")
            times.append(time.perf_counter() - start)
    link.requests.clear()
    slow = linked.run(*shlex.split(lines[11]))
    return f"{alone * 1e3:.0f}/{piped * 1e3:.0f}/{statistics.median(times) * 1e3:.0f} {slow * 1e3:.0f}({len(link.requests)})"


def measure_size(account: Account, size: int, table: Table) -> None:
    machine = account.new_machine()
    link = Link(account.url, 0.05)
    linked = account.new_machine(through=link.url)
    items: list[str] = []
    for collection, title, number in (("items", "name", "price"), ("orders", "customer", "quantity")):
        table[f"{collection}: import"].append(
            job(machine, f"import {csv_file(records(collection, size, items))} --collection {collection}")
        )
        table[f"{collection}: first sync"].append(job(account.new_machine(), "sync"))
        ids = [record["id"] for record in machine.json(collection, "list", "--per-page", "100")[collection]]
        items = items or ids
        new = "price=1" if collection == "items" else f"item={items[0]}"
        words = {"c": collection, "text": title, "number": number, "id": ids[0], "new": new}
        for line in JOBS:
            table[f"{collection}: {line.format(**words)}"].append(job(machine, line.format(**words)))
        machine.run("sync")
        linked.run("sync")
        for line in QUICK:
            lines = [line.format(**words, n=n) for n in range(12)]
            table[f"{collection}: {line.format(**words | {'id': 'ID', 'new': '…'}, n='')}"].append(
                quick(machine, link, linked, lines)
            )
        models = subprocess.check_output([IN_PROCESS, "models", machine.home, collection, title, ids[1]], text=True)
        for row in models.splitlines():
            name, milliseconds = row.split("\t")
            table[f"{collection}: view model's {name}"].append(f"{float(milliseconds):.1f} ms")
    for collection, number in (("orders", "quantity"), ("items", "price")):
        table[f"{collection}: delete all"].append(job(machine, f"{collection} delete --where {number}>=0 --yes"))


def sweep() -> None:
    print("\nA job gives its time and peak memory. Any other command gives milliseconds: alone/piped/at the prompt,")
    print("and then with 50 ms added to each reply, with the number of requests.")
    for api in os.environ.get("SWEEP", " ".join(SIZES)).split():
        table: Table = defaultdict(list)
        for size in SIZES[api]:
            with empty_account(api) as account:
                measure_size(account, size, table)
        print(f"\n{api:<58}" + "".join(f"{size:>26,}" for size in SIZES[api]))
        for name, cells in table.items():
            print(f"{name:<58}" + "".join(f"{cell:>26}" for cell in cells), flush=True)
