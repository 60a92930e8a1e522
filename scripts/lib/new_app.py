"""Writes a new app: a small package that depends on Strata, from the files in app/, or a copy of the plain app."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import plain_app

ROOT = Path(__file__).resolve().parents[2]
TEMPLATE = Path(__file__).parent / "app"
TOOLS = {
    "run": "Installs what is missing, builds in release, and runs the app with the arguments.",
    "test": "Installs what is missing, and runs every test.",
    "new-feature": "Adds a collection that works at once, with a test in each layer. --help lists the types.",
    "pocketbase": "Starts PocketBase on loopback, at the port that is given, with the migrations in pocketbase/.",
}
TOOL = """#!/bin/sh
# {purpose}
set -eu
here=$(dirname "$0")
strata=$("$here/strata")
exec "$strata/scripts/lib/for-app" "$here/.." {tool} "$@"
"""


def git(*arguments: str) -> str | None:
    result = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True, check=False)
    return result.stdout.strip() if result.returncode == 0 else None


def source_url(given: str | None) -> str:
    """The URL that is given, else this checkout's origin, else this checkout."""
    url = given or git("remote", "get-url", "origin") or str(ROOT)
    # A token that let this checkout be cloned must not end up in the app's Package.swift.
    parts = urlsplit(url)
    if parts.scheme in ("http", "https"):
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    if not Path(url).exists():
        return url
    url = str(Path(url).resolve())
    if git("ls-remote", "--exit-code", url, "refs/heads/main") is None:
        sys.exit(f"{url} is not a git repository with a branch main. Name one with --from.")
    return url


def write_dependent_app(name: str, folder: Path, url: str) -> None:
    # SwiftPM knows a package by the last part of its URL.
    identity = re.split(r"[/:]", url.rstrip("/"))[-1].removesuffix(".git").lower()
    if identity == folder.resolve().name.lower():
        sys.exit(f"SwiftPM would take a folder named {identity} for Strata itself. Choose another.")
    words = {"Sample": name, "sample": name.lower(), '"STRATA_URL"': json.dumps(url, ensure_ascii=False)}
    words['"STRATA_IDENTITY"'] = json.dumps(identity, ensure_ascii=False)
    for source in (path for path in TEMPLATE.rglob("*") if path.is_file()):
        target = folder / source.relative_to(TEMPLATE)
        target.parent.mkdir(parents=True, exist_ok=True)
        text = re.sub("|".join(words), lambda word: words[word[0]], source.read_text(encoding="utf-8"))
        target.write_text(text, encoding="utf-8")
    for tool, purpose in TOOLS.items():
        (folder / "scripts" / tool).write_text(TOOL.format(purpose=purpose, tool=tool), encoding="utf-8")
    for script in (folder / "scripts").iterdir():
        script.chmod(0o755)
    (folder / "pocketbase/pb_migrations").mkdir(parents=True)
    for pattern in ("*_settings.js", "*_demo_account.js"):
        shutil.copy(
            next((ROOT / "Examples/pocketbase/pb_migrations").glob(pattern)), folder / "pocketbase/pb_migrations"
        )
    shutil.copy(ROOT / ".swift-format", folder)
    subprocess.run(["swift", "format", "--in-place", "--recursive", "."], cwd=folder, check=True)


def is_taken(name: str) -> bool:
    """An app's targets are NAMEDomain and so on, and SwiftPM refuses two targets or products of one name."""
    manifest = (ROOT / "Package.swift").read_text(encoding="utf-8")
    return (
        name.lower() == "strata" or re.search(rf'"{name}(Domain|Data|Presentation|Commands|App)"', manifest) is not None
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/new-app", description="Writes a small app that depends on Strata.")
    parser.add_argument("name", help="as a Swift type's, such as Ledger")
    parser.add_argument("folder", type=Path, help="new, or empty")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--from", dest="url", help="Strata's git URL; by default this checkout's origin, or this checkout"
    )
    kind.add_argument("--plain", action="store_true", help="copy the hand-written app instead, with no engine")
    arguments = parser.parse_args()
    name: str = arguments.name
    folder: Path = arguments.folder
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]+", name):
        sys.exit("Give a name of two or more letters and digits that begins with a capital, such as Ledger.")
    if not arguments.plain and is_taken(name):
        sys.exit(f"Strata has targets of its own with the name {name}. Choose another, such as My{name}.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"{folder} is not an empty folder, so nothing was written.")

    if arguments.plain:
        plain_app.write(name, folder)
    else:
        write_dependent_app(name, folder, source_url(arguments.url))
    more = "docs/tutorial.md adds a feature" if arguments.plain else "scripts/new-feature adds a collection"
    print(f"{name} is in {folder}.\nThere, scripts/run starts it, and {more}.")


if __name__ == "__main__":
    main()
