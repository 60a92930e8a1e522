"""A shopkeeper's questions in `sql`, beside the sqlite3 shell on the same rows."""

import statistics
import subprocess
from functools import partial
from pathlib import Path

from catalogue import account_with, csv_file
from measure import in_turn, judge, seconds, show

JOINED = "FROM orders JOIN items ON items.id = item"
QUESTIONS = {
    "items for each category": "SELECT category, count(*) FROM items GROUP BY 1",
    "value of open orders": f"SELECT sum(quantity * price) {JOINED} WHERE status = 'open'",
    "changed today": "SELECT count(*) FROM items WHERE date(updated_at, 'localtime') = date('now', 'localtime')",
    "ten best customers": f"SELECT customer, sum(quantity * price) {JOINED} GROUP BY 1 ORDER BY 2 DESC LIMIT 10",
}
TABLES = {
    "items": "id PRIMARY KEY, name, price REAL, category, description, tags, updated_at",
    "orders": "id PRIMARY KEY, customer, item, quantity INTEGER, status, updated_at",
}


def questions() -> None:
    machine = account_with(100_000).new_machine()
    ids = [row[0] for row in machine.json("sql", "SELECT id FROM items")["rows"]]
    orders = [
        {"customer": f"C{n % 997}", "item": ids[n * 7919 % len(ids)], "quantity": 1 + n % 5} for n in range(len(ids))
    ]
    machine.run("import", csv_file(orders), "--collection", "orders")
    for name, columns in TABLES.items():
        names = ", ".join(column.split()[0] for column in columns.split(", "))
        command = machine.command("sql", f"SELECT {names} FROM {name}", "--format", "csv")
        Path("table.csv").write_bytes(subprocess.check_output(command))
        seconds(["sqlite3", "peer.db", f"CREATE TABLE {name} ({columns})", f".import --csv --skip 1 table.csv {name}"])

    def times(query: str) -> dict[str, list[float]]:
        ours, theirs = partial(machine.run, "--offline", "sql", query), partial(seconds, ["sqlite3", "peer.db", query])
        return in_turn(9, {"strata": ours, "sqlite3": theirs})

    start_up = {name: statistics.median(samples) for name, samples in times("SELECT 1").items()}
    for title, query in QUESTIONS.items():
        results = {name: [took - start_up[name] for took in samples] for name, samples in times(query).items()}
        show(f"{title}, among 100,000, start-up aside", results, "ms", 1000)
        judge("ratio", statistics.median(results["strata"]) / statistics.median(results["sqlite3"]), at_most=2)
