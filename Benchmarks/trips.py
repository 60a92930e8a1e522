"""Work whose time is that of its requests."""

from functools import partial

from backends import empty_account
from catalogue import account_with, csv_file, rows
from client import URL
from link import Link
from measure import in_turn, judge, ratio, seconds, show


def trips() -> None:
    link = Link(URL, 0.2)
    machine = account_with(2_000).new_machine(through=link.url)
    item = machine.json("items", "list")["items"][0]["id"]
    machine.run("orders", "add", "customer=Ann", f"item={item}")
    machine.run("sync")
    one_trip = partial(seconds, ["curl", "-sSf", link.url + "/health"])
    results = in_turn(5, {"strata": partial(machine.run, "sync"), "one round trip": one_trip})
    show("sync of two collections with no news, at 200 ms a reply", results, "s")
    judge("round trips", round(ratio(results)), at_most=2)

    with empty_account("django") as account:
        account.new_machine().run("import", csv_file(rows(2_000)))
        link = Link(account.url, 0)
        machine = account.new_machine(through=link.url)
        link.requests.clear()
        show("items list on Django, among 2,000", {"strata": [machine.run("items", "list")]}, "s")
        judge("requests", len(link.requests), at_most=3)
