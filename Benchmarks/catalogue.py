"""A whole catalogue in and out, beside the pipelines that a user would type instead."""

import csv
import json
import random
import re
from functools import partial
from pathlib import Path
from typing import Any

from client import URL, Account, Machine, fetch
from link import Link
from measure import in_turn, judge, ratio, seconds, seconds_and_megabytes, show

TO_CSV = """.data[] | [.id, .name, .price, .category, .description, (.tags | join(", ")), .version, .image_url,
    .created_at, .updated_at] | @csv"""
TO_SQLITE = [
    "CREATE TABLE items (id PRIMARY KEY, name, price, category, description, tags, version, image, created, updated)",
    ".import --csv /dev/stdin items",
    "CREATE VIRTUAL TABLE search USING fts5 (name, description, tags, content = items, tokenize = trigram)",
    "INSERT INTO search (search) VALUES ('rebuild')",
]


def rows(count: int) -> list[dict[str, Any]]:
    """Each row has a name of three words, and a description of 70 characters. Every run gets the same rows."""
    chance = random.Random(0)
    words = ("Walnut", "Brass", "Linen", "Pocket", "유자", "Smoked", "Studio", "Oak", "Copper", "Woven", "Glazed")
    nouns = ("lamp", "kettle", "notebook", "blanket", "teapot", "shelf", "basket", "mirror", "satchel")
    return [
        {
            "name": f"{chance.choice(words)} {chance.choice(nouns)} {n:06}x",
            "price": f"{n % 900}.50",
            "category": "books",
            "description": " ".join(chance.choices(words + nouns, k=24))[:69] + ".",
            "tags": [f"a{n % 9}", "b"],
        }
        for n in range(count)
    ]


def csv_file(records: list[dict[str, Any]]) -> str:
    with Path("rows.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(records[0])
        writer.writerows([",".join(v) if isinstance(v, list) else v for v in record.values()] for record in records)
    return "rows.csv"


def account_with(count: int) -> Account:
    account = Account.new()
    account.new_machine().run("import", csv_file(rows(count)))
    return account


def post_each(records: list[dict[str, Any]]) -> float:
    """Turning the rows into requests is not counted."""
    bearer = Account.new().bearer()
    requests = (
        f'url = "{URL}/items"\nfail\nheader = "{bearer}"\njson = {json.dumps(json.dumps(record))}\n'
        for record in records
    )
    Path("requests").write_text("next\n".join(requests))
    return seconds(["curl", "-sS", "--fail-early", "--parallel", "--parallel-max", "8", "--config", "requests"])


def post_batches(records: list[dict[str, Any]]) -> float:
    """No one would type this. It shows the server's own share of an import."""
    options = ["-H", Account.new().bearer()]
    took = 0.0
    for start in range(0, len(records), 1_000):
        requests = [
            {"method": "POST", "path": "/items", "headers": {"Idempotency-Key": f"{start + n:036}"}, "body": record}
            for n, record in enumerate(records[start : start + 1_000])
        ]
        Path("batch").write_text(json.dumps({"requests": requests}))
        took += seconds(["curl", "-sSf", *options, "--json", "@batch", URL + "/batch"])
    return took


def import_afresh(records: list[dict[str, Any]]) -> float:
    machine = Account.new().new_machine()
    took = machine.run("import", csv_file(records))
    require_on_server(len(records), machine)
    return took


def edit_and_undo(records: list[dict[str, Any]]) -> tuple[float, float]:
    machine = Account.new().new_machine()
    machine.run("import", csv_file(records))
    edit = machine.run("items", "edit", "--where", "category=books", "price+=1", "--yes")
    assert machine.json("items", "list")["items"][0]["price"] == "1.50"
    undo = machine.run("undo", "--yes")
    assert machine.json("items", "list")["items"][0]["price"] == "0.50"
    return edit, undo


def require_on_server(count: int, machine: Machine) -> None:
    assert machine.json("outbox")["entries"] == [] and machine.json("items", "list")["total_count"] == count


def pipeline(bearer: str, pages: int, end: str, *arguments: str) -> float:
    Path("pipe.db").unlink(missing_ok=True)
    script = f'curl -sSf -H "$1" "$2" | jq -r "$3" {end}'
    address = f"{URL}/items?per_page=1000&page=[1-{pages}]"
    return seconds(["bash", "-o", "pipefail", "-c", script, "-", bearer, address, TO_CSV, *arguments])


def catalogue() -> None:
    records = rows(10_000)
    results = in_turn(
        3,
        {
            "strata": partial(import_afresh, records),
            "curl, ready batches": partial(post_batches, records),
            "curl --parallel": partial(post_each, records),
        },
    )
    show("import of 10,000 rows", results, "s")
    judge("ratio", ratio(results), at_most=2)

    rounds = [(*edit_and_undo(records), post_batches(records)) for _ in range(5)]
    results = {name: [each[n] for each in rounds] for n, name in enumerate(("edit", "undo", "curl, ready batches"))}
    show("An edit of 10,000 items", results, "s")
    for name in ("edit", "undo"):
        judge(f"{name}, ratio", ratio({key: results[key] for key in (name, "curl, ready batches")}), at_most=3)

    account = account_with(20_000)
    bearer = account.bearer()
    used = account.new_machine()
    changed = [item["id"] for item in fetch("/items?per_page=10", "-H", bearer)["data"]]
    prices = iter(range(1_000))

    def export_again() -> float:
        for item in changed:
            fetch(f"/items/{item}", "-H", bearer, "-X", "PATCH", "-d", json.dumps({"price": next(prices)}))
        return used.run("export", "again.csv")

    results = in_turn(
        9,
        {
            "first export": lambda: account.new_machine().run("export", "first.csv"),
            "again": export_again,
            "curl | jq": partial(pipeline, bearer, 20, "> pipe.csv"),
            "first sync": lambda: account.new_machine().run("sync"),
            "curl | jq | sqlite3": partial(pipeline, bearer, 20, '| sqlite3 -bail pipe.db "${@:4}"', *TO_SQLITE),
        },
    )
    for name in ("first.csv", "again.csv", "pipe.csv"):
        assert len(re.findall(r" \d{6}x", Path(name).read_text(encoding="utf-8"))) == 20_000, name
    show("20,000 items; the export is repeated after 10 changes", results, "s")
    for ours, theirs, target in (
        ("first export", "curl | jq", 0.5),
        ("again", "curl | jq", 0.1),
        ("first sync", "curl | jq | sqlite3", 0.5),
    ):
        judge(f"{ours}, ratio", ratio({name: results[name] for name in (ours, theirs)}), at_most=target)


def queue(machine: Machine, lines: list[str]) -> None:
    machine.run("--offline", stdin="".join(line + "\n" for line in lines))


def send_over_slow_link(has_batches: bool, by_import: bool = False) -> tuple[float, int]:
    link = Link(URL, 0.2, has_batches)
    machine = Account.new().new_machine(through=link.url)
    if not by_import:
        queue(machine, [f"items add name=Thing{n} price=1" for n in range(2_000)])
    link.requests.clear()
    took = machine.run("import", csv_file(rows(2_000))) if by_import else machine.run("sync")
    requests = len(link.requests)
    require_on_server(2_000, machine)
    return took, requests


def send_edits_of_one_item(count: int, through: str) -> float:
    machine = Account.new().new_machine(through)
    item = machine.json("items", "add", "name=One", "price=0")["id"]
    queue(machine, [f"items edit {item} price={n + 1}" for n in range(count)])
    took = machine.run("sync")
    assert machine.json("items", "show", item)["version"] == count + 1
    return took


def outbox() -> None:
    took, requests = send_over_slow_link(has_batches=True)
    show("sync of 2,000 queued writes, at 200 ms a reply", {"strata": [took]}, "s")
    judge("requests", requests, at_most=10)
    results = {name: [send_over_slow_link(False, name == "import")[0]] for name in ("sync", "import")}
    show("The same with no batch route", results, "s")
    link = Link(URL, 0, has_batches=False)
    results = in_turn(5, {f"{count} writes": partial(send_edits_of_one_item, count, link.url) for count in (400, 40)})
    show("sync of queued writes to one item, with no batch route", results, "s")
    judge("ratio", ratio(results), at_most=11)

    machine = Account.new().new_machine()
    machine.run("sync")
    machine.run("--offline", "import", csv_file(rows(100_000)))
    print("\noutbox of 100,000 entries")
    for options in ([], ["--json"]):
        judge(f"peak MB {options}", seconds_and_megabytes(machine.command("outbox", *options))[1], at_most=60)


def show_growth(title: str, runs: dict[int, list[tuple[float, float]]], megabytes: int) -> None:
    """Each run is its seconds and its peak megabytes. The larger size comes first."""
    times = {f"{count:,} items": [took for took, _ in each] for count, each in runs.items()}
    show(title, times, "s")
    judge("ratio", ratio(times), at_most=11)
    judge("peak MB", max(peak for _, peak in runs[100_000]), at_most=megabytes)


def large() -> None:
    def timed(machines: list[Machine], *arguments: str) -> list[tuple[float, float]]:
        return [seconds_and_megabytes(machine.command(*arguments)) for machine in machines]

    accounts = {count: [Account.new() for _ in range(3)] for count in (100_000, 10_000)}
    imports = {
        count: timed([account.new_machine() for account in each], "import", csv_file(rows(count)))
        for count, each in accounts.items()
    }
    show_growth("import", imports, megabytes=100)

    machines = {count: [each[0].new_machine() for _ in range(5)] for count, each in accounts.items()}
    show_growth("First sync", {count: timed(each, "sync") for count, each in machines.items()}, megabytes=50)

    search = ("--offline", "search", "004321x")
    results = in_turn(50, {f"{count:,} items": partial(each[0].run, *search) for count, each in machines.items()})
    show("Offline search for one item, whole process", results, "ms", 1000)
    judge("ratio", ratio(results), at_most=1.5)
