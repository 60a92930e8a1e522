"""What scripts/bench has built and started, and the accounts and machines that the measurements use."""

import itertools
import json
import subprocess
import sys
from dataclasses import dataclass
from typing import Any

from measure import seconds

STRATA, IN_PROCESS, URL, *CHOSEN = sys.argv[1:]
PASSWORD = "demo-password"
NUMBERS = itertools.count()


def fetch(path: str, *options: str) -> Any:
    return json.loads(subprocess.check_output(["curl", "-sSf", *options, URL + path]))


@dataclass
class Machine:
    """A home folder, whose current server is the one to measure."""

    home: str

    def command(self, *arguments: str) -> list[str]:
        return ["env", f"STRATA_HOME={self.home}", STRATA, *arguments]

    def run(self, *arguments: str, stdin: str = "") -> float:
        return seconds(self.command(*arguments), stdin.encode())

    def json(self, *arguments: str) -> Any:
        return json.loads(subprocess.check_output(self.command("--json", *arguments)))


@dataclass
class Account:
    name: str
    api: str = "reference"
    url: str = URL

    @staticmethod
    def new() -> "Account":
        """An account on the demo server, with no records."""
        account = Account(f"bench{next(NUMBERS)}@example.com")
        fetch("/auth/register", "-d", json.dumps({"email": account.name, "full_name": "Bench", "password": PASSWORD}))
        return account

    def new_machine(self, through: str | None = None) -> Machine:
        machine = Machine(f"home{next(NUMBERS)}")
        machine.run("server", "add", "it", through or self.url, "--api", self.api)
        machine.run("server", "use", "it")
        machine.run("login", self.name, "--password-stdin", stdin=PASSWORD)
        return machine

    def token(self) -> str:
        return str(fetch("/auth/login", "-d", json.dumps({"email": self.name, "password": PASSWORD}))["access_token"])

    def bearer(self) -> str:
        return f"Authorization: Bearer {self.token()}"
