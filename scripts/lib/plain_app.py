"""Copies the hand-written app under a new name, without the sync library and the engine."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PARTS = [
    *("Sources", "Support", "Plugins", "Tests", "Package.swift", "LICENSE", ".swift-format"),
    *("Examples/ios/Sources", "Examples/ios/project.yml", "scripts/run", "scripts/test", "scripts/lib/common.sh"),
    *(f"docs/{page}" for page in ("architecture.md", "tutorial.md", "testing.md", "swiftui.md", "openapi.yaml")),
]
# In any file, the lines from BEGIN to END are left out of the copy.
MARKED = re.compile(r"^[^\n]*BEGIN engine.*?END engine[^\n]*\n", re.DOTALL | re.MULTILINE)
# Changes to the files that a learner reads, where such markers would be noise: a pattern, and its replacement.
CHANGES = [
    ("Package.swift", r"\n// MARK: The sync library\n.*(?=\n// MARK: Settings)", ""),
    ("Package.swift", r"    // An app that adds the sync library[^\n]*\n[^\n]*\n([^\n]*\n)    }\n", r"\1"),
    # With a name of its own for the plugin, the copy can depend on Strata later.
    ("Package.swift", r'name: "LayerCheck", capability: .buildTool\(\),', r'\g<0> path: "Plugins/LayerCheck",'),
    ("Package.swift", r'"LayerCheck"', '"StrataLayerCheck"'),
    ("Plugins/LayerCheck/check-imports.sh", r"\|EngineEndpoints", ""),
    ("Sources/App/Executable/Main.swift", r"#if Engine\n.*#else\n(.*)#endif\n", r"\1"),
    ("Sources/App/Shell/PlainApp.swift", r' *//[^\n]*full app[^\n]*\n([^\n]*), subfolder: "plain"', r"\1"),
    ("Sources/App/Shell/PlainApp.swift", r' *host.edition = "plain app"\n', ""),
    ("Sources/Presentation/Terminal/Views/SourcePlace.swift", r'"/Engine/", "/Sync/", ', ""),
    ("Examples/ios/Sources/Services.swift", r', subfolder: "plain"', ""),
    ("scripts/run", r" \[--plain\]([^\n]*\n[^\n]*) --plain leaves the engine out.", r"\1"),
    # The tutorial is written for a copy with this name.
    ("docs/tutorial.md", r"Notebook", "Strata"),
    ("docs/tutorial.md", r"notebook", "strata"),
]
README = """# Strata

```sh
scripts/run     # build the app, and start it
scripts/test    # run all tests
```

You need Swift 6.2 or later. The scripts install everything else. While you develop, `swift run strata` builds faster.

{lessons}
| page | topic |
|---|---|
| [architecture](docs/architecture.md) | the layers, and where new code goes |
| [tutorial](docs/tutorial.md) | adding a feature, step by step |
| [testing](docs/testing.md) | one test from each layer |
| [SwiftUI](docs/swiftui.md) | an iOS app on the same view models |
| [API](docs/openapi.yaml) | the routes of the server |
"""


def copied_files() -> list[Path]:
    found = [file for part in PARTS for file in [ROOT / part, *(ROOT / part).rglob("*")] if file.is_file()]
    left_out = [ROOT / "Tests/Engine", ROOT / "Tests/Sync"]
    return [file.relative_to(ROOT) for file in found if not any(map(file.is_relative_to, left_out))]


def without_engine(path: Path) -> str:
    text = MARKED.sub("", (ROOT / path).read_text(encoding="utf-8"))
    for part, pattern, replacement in CHANGES:
        if Path(part) == path:
            text, count = re.subn(pattern, replacement, text, flags=re.DOTALL)
            if count == 0:
                sys.exit(f"{part} does not contain {pattern}, so no copy was made.")
    return re.sub(r"\n{3,}", "\n\n", text).rstrip("\n") + "\n"


def readme() -> str:
    own = (ROOT / "README.md").read_text(encoding="utf-8")
    return README.format(lessons=own[own.index("## Learn it") : own.index("## The three parts")] + "## Docs\n")


def write(name: str, folder: Path) -> None:
    texts = {path: without_engine(path) for path in copied_files()}
    texts[Path("README.md")] = readme()
    texts[Path("CHANGELOG.md")] = "# Changelog\n\n## Unreleased\n"
    texts[Path(".gitignore")] = ".build/\n.swiftpm/\n/Examples/ios/*.xcodeproj/\n"
    names = {"Strata": name, "strata": name.lower(), "STRATA": name.upper()}
    for path, text in texts.items():
        target = folder / str(path).replace("Strata", name)
        target.parent.mkdir(parents=True, exist_ok=True)
        renamed = text if path.name == "LICENSE" else re.sub("|".join(names), lambda old: names[old[0]], text)
        target.write_text(renamed, encoding="utf-8")
        shutil.copymode(ROOT / path, target)
    subprocess.run(["swift", "format", "--in-place", "--recursive", "--parallel", "."], cwd=folder, check=True)
