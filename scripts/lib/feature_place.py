"""Where a new collection goes: into Strata's own shop, or into an app that depends on Strata."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

STRATA = Path(__file__).resolve().parents[2]


class Place(NamedTuple):
    root: Path
    prefix: str
    """What its targets' names begin with."""
    sources: str
    tests: list[str]
    """The folders for the tests of Domain, Data, the view models and the commands."""
    migrations: str

    @staticmethod
    def of(app: Path | None) -> "Place":
        if app is None:
            tests = [f"Tests/Engine/{layer}Tests" for layer in ("Domain", "Data", "Presentation", "Shell")]
            return Place(STRATA, "StrataShop", "Engine/Shop", tests, "Examples/pocketbase/pb_migrations")
        name = re.search(r'Package\(\s*name: "(\w+)"', (app / "Package.swift").read_text(encoding="utf-8"))
        if not name:
            sys.exit("Package.swift names no package, so nothing was changed.")
        tests = [f"Tests/{layer}" for layer in ("Domain", "Data", "Presentation", "Commands")]
        return Place(app, name[1], "Sources", tests, "pocketbase/pb_migrations")

    def own_code(self) -> str:
        return swift_in(self.root / self.sources, self.root / "Tests")


def swift_in(*folders: Path) -> str:
    return "".join(path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.swift"))


def library_code() -> str:
    """What every app on the engine sees."""
    engine = [folder for folder in (STRATA / "Engine").iterdir() if folder.is_dir() and folder.name != "Shop"]
    return swift_in(STRATA / "Sources", STRATA / "Support", *engine)
