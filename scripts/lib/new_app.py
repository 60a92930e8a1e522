"""Copies the project under a new name, with only the chosen features.

A feature is its folders, its `+Name` files, the paths in OTHER_PATHS, and what is marked for it in other files:

    code  // feature: Offline            this line needs the feature
    // feature: Offline {  ...  // }     so do the lines between
    // without Offline: code             this line takes their place
    // needs: Offline Files              as a file's first line: the whole file needs them
    code  // feature: Files or Pictures  either one is enough

`#` and `<!-- -->` comments work too. "Template" marks what no new app gets.
"""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NEEDS: dict[str, list[str]] = {
    "Orders": [],
    "Offline": [],
    "Live": ["Offline"],
    "Files": ["Offline"],
    "Bulk": ["Offline"],
    "Pictures": [],
    "Editor": [],
    "Servers": [],
    "Django": ["Offline", "Servers"],
    "PocketBase": ["Offline", "Servers"],
    "OAuth": ["Servers"],
    "Demo": ["Offline"],
}
OTHER_PATHS: dict[str, list[str]] = {
    "Offline": ["docs/offline.md", "Sources/Infrastructure/Connectivity"],
    "Live": [
        "Sources/Infrastructure/WebSocket",
        "Sources/Infrastructure/Curl/CurlSocket.swift",
        "Support/SystemLibraries/CWslay",
        "Tests/InfrastructureTests/WebSocketTests.swift",
        "Tests/Peers/websocket_peer.py",
    ],
    "Files": [
        "Sources/Infrastructure/CSV",
        "Sources/Infrastructure/Text/TextEncoding.swift",
        "Support/SystemLibraries/CCSV",
    ],
    "Pictures": ["Sources/Infrastructure/Cache"],
    "Django": ["Examples/django"],
    "PocketBase": ["Examples/pocketbase", "scripts/lib/pocketbase.txt"],
    "Template": [
        "Benchmarks",
        "CHANGELOG.md",
        "Examples/embedding",
        "Tests/Fixtures",
        "docs/performance.md",
        "docs/shell.svg",
        "scripts/bench",
        "scripts/check-examples",
        "scripts/check-generators",
        "scripts/lib/new_app.py",
        "scripts/lib/terminal_svg.py",
        "scripts/new-app",
        "scripts/screenshot",
    ],
}
NOT_COPIED = re.compile(r"(^|/)(\.git|\.build|\.swiftpm|\.\w+_cache|__pycache__)$|^Examples/\w+/data$")
OPENING, CLOSING = r"(?://|#|<!--)", r"(?: -->)?"
BLOCK_START = re.compile(rf"\s*{OPENING} feature: ([\w ]+?) {{{CLOSING}")
BLOCK_END = re.compile(rf"\s*{OPENING} }}{CLOSING}")
MARKED_LINE = re.compile(rf"(.*\S)\s+{OPENING} feature: ([\w ]+?){CLOSING}")
REPLACEMENT = re.compile(rf"(\s*){OPENING} without ([\w ]+): (.*?){CLOSING}")
FILE_NEEDS = re.compile(r"// needs: ([\w ]+)\n")


def files_below(folder: Path) -> list[Path]:
    children = [path for path in sorted(folder.iterdir()) if not NOT_COPIED.search(str(path.relative_to(ROOT)))]
    return [file for path in children for file in (files_below(path) if path.is_dir() else [path])]


def features_of(path: Path) -> set[str]:
    """The features that a file belongs to by where it is and what it is called."""
    owners = {name for name, paths in OTHER_PATHS.items() if any(path.is_relative_to(other) for other in paths)}
    # Infrastructure's folders are named after technologies.
    if path.suffix == ".swift" and not path.is_relative_to("Sources/Infrastructure"):
        owners |= {*path.parts[:-1], *path.stem.split("+")} & NEEDS.keys()
    return owners


def is_met(needs: str, kept: set[str]) -> bool:
    choices = [set(choice.split()) for choice in needs.split(" or ")]
    if unknown := set().union(*choices) - NEEDS.keys() - {"Template"}:
        sys.exit(f"A mark names {min(unknown)}, which is no feature.")
    return any(choice <= kept for choice in choices)


def with_only(kept: set[str], text: str) -> str:
    """The text without the marks, and without what they mark for other features."""
    lines: list[str] = []
    blocks: list[bool] = []
    for line in text.splitlines():
        if start := BLOCK_START.fullmatch(line):
            blocks.append(is_met(start[1], kept))
        elif blocks and BLOCK_END.fullmatch(line):
            blocks.pop()
        elif not all(blocks):
            continue
        elif replacement := REPLACEMENT.fullmatch(line):
            lines += [] if is_met(replacement[2], kept) else [replacement[1] + replacement[3]]
        elif marked := MARKED_LINE.fullmatch(line):
            lines += [marked[1]] if is_met(marked[2], kept) else []
        else:
            lines.append(line)
    return "".join(line + "\n" for line in lines)


def content(path: Path, name: str, kept: set[str]) -> str | None:
    """What a file becomes, or None if it is left out."""
    if not features_of(path) <= kept:
        return None
    text = (ROOT / path).read_text(encoding="utf-8")
    if needs := FILE_NEEDS.match(text):
        if not is_met(needs[1], kept):
            return None
        text = text[needs.end() :]
    text = with_only(kept, text)
    if path.suffix == ".md":
        text = re.sub(r"\n{3,}", "\n\n", text)
    if path.name == "LICENSE":
        return text
    return text.replace("Strata", name).replace("strata", name.lower()).replace("STRATA", name.upper())


def kept_features(text: str) -> set[str]:
    names = {name.lower(): name for name in NEEDS}
    chosen = {names.get(word, word) for word in text.lower().replace(",", " ").split()}
    if unknown := chosen - NEEDS.keys():
        sys.exit(f"There is no feature {min(unknown).lower()}. Choose from: {', '.join(NEEDS).lower()}.")
    return chosen | {other for feature in chosen for other in NEEDS[feature]}


def is_taken(name: str, paths: list[Path]) -> bool:
    """The name becomes a type's, so the code must not use it for anything else."""
    code = "".join((ROOT / path).read_text(encoding="utf-8") for path in paths if path.suffix == ".swift")
    return name != "Strata" and re.search(rf"\b{name}\b", re.sub(r'//.*|"[^"\n]*"', "", code)) is not None


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/new-app", description="Writes a renamed copy of the project.")
    parser.add_argument("name", help="as a Swift type's, such as Ledger")
    parser.add_argument("folder", type=Path, help="new, or empty")
    parser.add_argument("--keep", default="", metavar="FEATURE,...", help=", ".join(NEEDS).lower())
    arguments = parser.parse_args()
    name: str = arguments.name
    folder: Path = arguments.folder
    kept = kept_features(arguments.keep)
    paths = [path.relative_to(ROOT) for path in files_below(ROOT)]
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]+", name):
        sys.exit("Give a name of two or more letters and digits that begins with a capital, such as Ledger.")
    if is_taken(name, paths):
        sys.exit(f"The code already uses the name {name}. Choose another, such as {name}App.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"{folder} is not an empty folder, so nothing was written.")

    for path in paths:
        target = folder / str(path).replace("Strata", name)
        try:
            text = content(path, name, kept)
        except UnicodeDecodeError:
            print(f"Left out {path}, which is not text.", file=sys.stderr)
            continue
        if text is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")
            shutil.copymode(ROOT / path, target)
    (folder / "CHANGELOG.md").write_text("# Changelog\n\n## Unreleased\n", encoding="utf-8")
    subprocess.run(["swift", "format", "--in-place", "--recursive", "--parallel", "."], cwd=folder, check=True)
    extras = "".join(", " + feature.lower() for feature in NEEDS if feature in kept)
    print(f"{name} is in {folder}, with sign-in, users, items{extras}.")
    print("There, scripts/run starts it, and scripts/new-feature adds a collection.")


if __name__ == "__main__":
    main()
