"""Copies the project, or the plain app alone, under a new name."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NOT_COPIED = re.compile(r"(^|/)(\.git|\.build|\.swiftpm|\.\w+_cache|__pycache__)$|^Examples/\w+/data$")
PLAIN_APP = re.compile(
    r"(Sources|Support|Plugins)/|Tests/(?!Engine/)|Package\.swift$|LICENSE$|\.gitignore$|\.swift-format$"
    r"|scripts/(run|test|lib/common\.sh)$|docs/(architecture\.md|openapi\.yaml)$"
)
# The three places where the app names the engine, and what is left of each without it.
ENGINE_PARTS = {
    "Package.swift": (r"\n// MARK: The engine\n.*", ""),
    "Sources/App/Executable/Main.swift": (r"#if Engine\n.*#else\n(.*)#endif\n", r"\1"),
    "docs/architecture.md": (r"\n## The engine\n.*", "\nThis copy has no engine. Only the ends of a few enums are for it.\n"),
}
PLAIN_README = """# {name}

```sh
scripts/run     # build and start the shell; try help, or tour
scripts/test    # every test
```

[The architecture](docs/architecture.md) says how it is built, and where new code goes.
"""


def files_below(folder: Path) -> list[Path]:
    children = [path for path in sorted(folder.iterdir()) if not NOT_COPIED.search(str(path.relative_to(ROOT)))]
    return [file for path in children for file in (files_below(path) if path.is_dir() else [path])]


def renamed(path: Path, name: str) -> bytes:
    content = (ROOT / path).read_bytes()
    if path.name == "LICENSE" or path.suffix == ".gz":
        return content
    for old, new in [("Strata", name), ("strata", name.lower()), ("STRATA", name.upper())]:
        content = content.replace(old.encode(), new.encode())
    return content


def remove_engine(folder: Path, name: str) -> None:
    for path, (part, rest) in ENGINE_PARTS.items():
        text, count = re.subn(part, rest, (folder / path).read_text(encoding="utf-8"), flags=re.DOTALL)
        if count != 1:
            sys.exit(f"The engine's part of {path} was not found, so {folder} is not complete.")
        (folder / path).write_text(text, encoding="utf-8")
    (folder / "README.md").write_text(PLAIN_README.format(name=name), encoding="utf-8")


def is_taken(name: str, paths: list[Path]) -> bool:
    """The name becomes a type's, so the code must not use it for anything else."""
    code = "".join((ROOT / path).read_text(encoding="utf-8") for path in paths if path.suffix == ".swift")
    return name != "Strata" and re.search(rf"\b{name}\b", re.sub(r'//.*|"[^"\n]*"', "", code)) is not None


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/new-app", description="Writes a renamed copy of the project.")
    parser.add_argument("name", help="as a Swift type's, such as Ledger")
    parser.add_argument("folder", type=Path, help="new, or empty")
    parser.add_argument("--plain", action="store_true", help="the app alone, with no engine")
    arguments = parser.parse_args()
    name: str = arguments.name
    folder: Path = arguments.folder
    paths = [path.relative_to(ROOT) for path in files_below(ROOT)]
    if arguments.plain:
        paths = [path for path in paths if PLAIN_APP.match(str(path))]
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]+", name):
        sys.exit("Give a name of two or more letters and digits that begins with a capital, such as Ledger.")
    if is_taken(name, paths):
        sys.exit(f"The code already uses the name {name}. Choose another, such as {name}App.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        sys.exit(f"{folder} is not an empty folder, so nothing was written.")

    for path in paths:
        target = folder / str(path).replace("Strata", name)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(renamed(path, name))
        shutil.copymode(ROOT / path, target)
    (folder / "CHANGELOG.md").write_text("# Changelog\n\n## Unreleased\n", encoding="utf-8")
    if arguments.plain:
        remove_engine(folder, name)
    subprocess.run(["swift", "format", "--in-place", "--recursive", "--parallel", "."], cwd=folder, check=True)
    print(f"{name} is in {folder}.")
    more = "docs/architecture.md says where code goes" if arguments.plain else "scripts/new-feature adds a collection"
    print(f"There, scripts/run starts it, and {more}.")


if __name__ == "__main__":
    main()
