"""Copies the hand-written app under a new name, with no engine."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = [
    *("Sources", "Support", "Plugins", "Tests", "Package.swift", "LICENSE", ".gitignore", ".swift-format"),
    *("scripts/run", "scripts/test", "scripts/lib/common.sh", "docs/architecture.md", "docs/openapi.yaml"),
]
# The three places where the app names the engine, and what is left of each without it.
ENGINE_PARTS = {
    "Package.swift": (r"\n// MARK: The sync library\n.*(?=\n// MARK: Settings)", ""),
    "Sources/App/Executable/Main.swift": (r"#if Engine\n.*#else\n(.*)#endif\n", r"\1"),
    "docs/architecture.md": (
        r"\n## The engine\n.*",
        "\nThis copy has no engine. `AppError.addOn` is where such a module would add its errors.\n",
    ),
}
README = """# {name}

```sh
scripts/run     # build and start the shell; try help, or tour
scripts/test    # every test
```

[The architecture](docs/architecture.md) says how it is built, and where new code goes.
"""


def files() -> list[Path]:
    found = [file for part in PARTS for file in [ROOT / part, *(ROOT / part).rglob("*")] if file.is_file()]
    return [
        file.relative_to(ROOT)
        for file in found
        if not any(file.is_relative_to(ROOT / "Tests" / part) for part in ("Engine", "Sync"))
    ]


def renamed(path: Path, name: str) -> bytes:
    content = (ROOT / path).read_bytes()
    if path.name == "LICENSE":
        return content
    for old, new in [("Strata", name), ("strata", name.lower()), ("STRATA", name.upper())]:
        content = content.replace(old.encode(), new.encode())
    return content


def write(name: str, folder: Path) -> None:
    for path in files():
        target = folder / str(path).replace("Strata", name)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(renamed(path, name))
        shutil.copymode(ROOT / path, target)
    for part, (pattern, rest) in ENGINE_PARTS.items():
        text, count = re.subn(pattern, rest, (folder / part).read_text(encoding="utf-8"), flags=re.DOTALL)
        if count != 1:
            sys.exit(f"The engine's part of {part} was not found, so {folder} is not complete.")
        (folder / part).write_text(text, encoding="utf-8")
    (folder / "README.md").write_text(README.format(name=name), encoding="utf-8")
    (folder / "CHANGELOG.md").write_text("# Changelog\n\n## Unreleased\n", encoding="utf-8")
    subprocess.run(["swift", "format", "--in-place", "--recursive", "--parallel", "."], cwd=folder, check=True)
