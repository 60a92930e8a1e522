"""Type-checks the package for Apple's platforms, with no Mac.

It builds a stand-in for the SDK from the toolchain's own interfaces, Darwin's C headers as Zig ships them, this
machine's headers of the other C libraries, and the stubs in apple/. That finds conditional code, names that only
Linux has, and APIs newer than the deployment target. It proves nothing about linking or running, and a stub is only as
true as it was written. To use another name of Foundation's, add it to its stub, from Apple's documentation.
"""

import json
import plistlib
import re
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
STUBS = Path(__file__).parent / "apple"
WORK = (ROOT / ".build/apple").resolve()
DARWIN_HEADERS = Path(sysconfig.get_path("purelib")) / "ziglang/lib/libc/include/any-darwin-any"
TOOLCHAIN_MODULES = ["Swift", "SwiftOnoneSupport", "_Concurrency", "_StringProcessing", "Observation", "Testing"]
# What is in the toolchain's interfaces for Intel's processors, or for systems older than the deployment target.
MISFITS = [
    r"self = _stdlib_(remainder|squareRoot)l\(.*",
    r"@backDeployed\(.*?\)",
    r"-target-min-inlining-version min",
    r"-library-level api",
]
FOR_THE_TERMINAL = ["StrataTerminal", "EngineCommands", "EngineShell", "EngineTesting"]
APIS_WITH_REASONS = {
    "FileTimestamp": r"\b[fl]?stat\(|modificationDate|creationDate|getattrlist",
    "SystemBootTime": r"systemUptime|mach_absolute_time",
    "DiskSpace": r"\bf?statv?fs\(|volumeAvailableCapacity|systemFreeSize",
    "UserDefaults": r"\bUserDefaults\b",
}
LIBRARY_HEADERS = ["sqlite3.h", "histedit.h", "civetweb.h", "csv.h", "curl", "wslay", "openssl"]


class Platform(NamedTuple):
    name: str
    triple: str
    folder: str

    @property
    def work(self) -> Path:
        return WORK / self.name


MACOS = Platform("macos", "arm64-apple-macos15", "macosx")
IOS = Platform("ios", "arm64-apple-ios18", "iphoneos")


def output_of(*command: str) -> Any:
    return json.loads(subprocess.check_output(command, cwd=ROOT))


RESOURCES = Path(output_of("swiftc", "-print-target-info")["paths"]["runtimeResourcePath"])


def write(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that what was compiled from it stays in the cache."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def make_headers() -> None:
    include = WORK / "sdk/usr/include"
    shutil.copytree(DARWIN_HEADERS, include, dirs_exist_ok=True)
    for base in (Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu")):
        for source in (base / name for name in LIBRARY_HEADERS):
            if source.is_dir():
                shutil.copytree(source, include / source.name, dirs_exist_ok=True)
            elif source.exists() and source.name != "histedit.h":
                shutil.copy2(source, include)
            elif source.exists():
                # Apple's libedit is older than this type.
                write(include / source.name, re.sub(r"typedef.*\bel_rfunc_t\b.*", "", source.read_text()))
    for name in ("module.modulemap", "darwin.h"):
        write(include / name, (STUBS / name).read_text())


def make_modules(platform: Platform) -> None:
    resources = WORK / "resources"
    resources.mkdir(exist_ok=True)
    for name in ("shims", "clang"):
        if not (resources / name).exists():
            (resources / name).symlink_to(RESOURCES / name)
    for name in TOOLCHAIN_MODULES:
        text = next((RESOURCES / f"linux/{name}.swiftmodule").glob("*-gnu.swiftinterface")).read_text()
        text = re.sub(r"-target \S+", f"-target {platform.triple}", text).replace("import Glibc\n", "")
        for misfit in MISFITS:
            text = re.sub(misfit, "", text)
        write(resources / platform.folder / f"{name}.swiftmodule/arm64-apple-{platform.name}.swiftinterface", text)
    # The stubs lie outside the resources, where the compiler would not notice a change.
    for stub in STUBS.glob("*.swiftinterface"):
        flags = f"-target {platform.triple} -enable-library-evolution -disable-objc-interop -swift-version 5"
        header = f"// swift-interface-format-version: 1.0\n// swift-module-flags: {flags} -module-name {stub.stem}\n"
        write(platform.work / stub.name, header + stub.read_text())


def dependencies(target: dict[str, Any], platform: Platform) -> list[str]:
    named = [next(iter(dependency.values())) for dependency in target["dependencies"]]
    # A condition that names no platform is a trait's, and each trait is on.
    platforms = [(name, (condition or {}).get("platformNames")) for name, condition in named]
    return [name for name, names in platforms if not names or platform.name in names]


def compiler(platform: Platform, module: str) -> list[str]:
    command = ["swiftc", "-frontend", "-module-name", module, "-target", platform.triple]
    command += ["-sdk", str(WORK / "sdk"), "-resource-dir", str(WORK / "resources"), "-disable-objc-interop"]
    command += ["-module-cache-path", str(WORK / "cache"), "-I", str(platform.work), "-swift-version", "6"]
    command += ["-plugin-path", str(RESOURCES / "host/plugins"), "-parse-as-library", "-enable-testing"]
    command += ["-in-process-plugin-server-path", str(RESOURCES / "host/libSwiftInProcPluginServer.so")]
    return [*command, "-Xcc", "-fmodules-validate-system-headers"]


def check_ios_app() -> None:
    """It is checked as it is, and then with a wrong call of a view model, which must be found."""
    print(f"Examples/ios, for {IOS.triple}", flush=True)
    sqlite = f"-fmodule-map-file={ROOT}/Support/SystemLibraries/CSQLite/module.modulemap"
    command = [*compiler(IOS, "Catalogue"), "-typecheck", "-package-name", "Example", "-Xcc", sqlite]
    sources = sorted((ROOT / "Examples/ios/Sources").glob("*.swift"))
    screens = [source for source in sources if source.name != "CatalogueApp.swift"]
    offline = screens + sorted((ROOT / "Examples/ios/Offline").glob("*.swift"))
    issues = [ROOT / "Examples/issues/Sources/IssueKit" / name for name in ("Models.swift", "IssueListScreen.swift")]
    for files in (sources, offline, issues):
        if subprocess.run([*command, *map(str, files)], check=False).returncode != 0:
            sys.exit("The iOS app would not build.")
    for source in sources:
        write(WORK / "wrong" / source.name, source.read_text().replace("list.loadMore()", "list.loadMore(2)"))
    wrong = [str(WORK / "wrong" / source.name) for source in sources]
    errors = subprocess.run([*command, *wrong], capture_output=True, text=True, check=False).stderr
    if not re.search(r"ItemListScreen\.swift:\d+:\d+: .*error:", errors):
        sys.exit("A wrong call of a view model in the iOS app was not found.")


def check(platform: Platform, wanted: list[str], targets: dict[str, dict[str, Any]]) -> bool:
    """Each target sees only what it depends on for this platform."""
    closures: dict[str, list[str]] = {}

    def visit(name: str) -> list[str]:
        if name not in closures:
            closures[name] = [
                other for direct in dependencies(targets[name], platform) for other in [*visit(direct), direct]
            ]
        return closures[name]

    for name in wanted:
        visit(name)
    for name, closure in closures.items():
        target = targets[name]
        if target["type"] == "system":
            if platform == IOS and name != "StrataCSQLite":
                print(f"error: a library needs {name} on iOS", file=sys.stderr)
                return False
            continue
        print(f"{name}, for {platform.triple}", flush=True)
        command = [*compiler(platform, name), "-package-name", "app", "-D", "Engine"]
        for setting in target["settings"]:
            if feature := setting["kind"].get("enableUpcomingFeature"):
                command += ["-enable-upcoming-feature", feature["_0"]]
        for other in {other for other in closure if targets[other]["type"] == "system"}:
            command += ["-Xcc", f"-fmodule-map-file={ROOT / targets[other]['path']}/module.modulemap"]
        folder = ROOT / (target.get("path") or f"Tests/{name}")
        sources = [
            path for path in folder.rglob("*.swift") if path.relative_to(folder).parts[0] not in target["exclude"]
        ]
        command += [str(path) for path in sorted(sources)]
        is_used = platform == IOS or any(name in others for others in closures.values())
        command += ["-emit-module", "-o", str(platform.work / f"{name}.swiftmodule")] if is_used else ["-typecheck"]
        if subprocess.run(command, check=False).returncode != 0:
            return False
    return True


def check_first_paths(targets: dict[str, dict[str, Any]], platform: Platform) -> None:
    """Swift Build gives a module the condition of the first path by which a target reaches it, depth first."""

    def visit(name: str, is_reached: bool, first: dict[str, bool]) -> None:
        wanted = dependencies(targets[name], platform)
        for other in (next(iter(dependency.values()))[0] for dependency in targets[name]["dependencies"]):
            if other not in first:
                first[other] = is_reached and other in wanted
                visit(other, first[other], first)

    for name, target in targets.items():
        first: dict[str, bool] = {}
        visit(name, True, first)
        for other in dependencies(target, platform):
            if not first[other]:
                sys.exit(f"Swift Build would not give {name} {other} on {platform.name}. List {other} first.")


def check_privacy_manifest() -> None:
    """Each API for which the App Store asks a reason must have one."""
    with (ROOT / "Support/Storage/PrivacyInfo.xcprivacy").open("rb") as file:
        declared = {entry["NSPrivacyAccessedAPIType"] for entry in plistlib.load(file)["NSPrivacyAccessedAPITypes"]}
    for source in (
        path for folder in ("Sources", "Engine", "Support", "Sync") for path in (ROOT / folder).rglob("*.swift")
    ):
        for category, pattern in APIS_WITH_REASONS.items():
            if re.search(pattern, source.read_text()) and f"NSPrivacyAccessedAPICategory{category}" not in declared:
                sys.exit(f"{source} needs a reason for {category} in PrivacyInfo.xcprivacy.")


def main() -> None:
    package = output_of("swift", "package", "dump-package")
    targets = {target["name"]: target for target in package["targets"] if target["type"] != "plugin"}
    libraries = [name for product in package["products"] if "library" in product["type"] for name in product["targets"]]
    libraries = [name for name in libraries if name not in FOR_THE_TERMINAL]
    everything = [name for name, target in targets.items() if target["type"] != "system"]
    check_first_paths(targets, MACOS)
    check_privacy_manifest()
    make_headers()
    for platform in (MACOS, IOS):
        make_modules(platform)
    with ThreadPoolExecutor() as pool:
        results = [pool.submit(check, MACOS, everything, targets), pool.submit(check, IOS, libraries, targets)]
    if not all(result.result() for result in results):
        sys.exit("That would not build for Apple's platforms.")
    check_ios_app()


if __name__ == "__main__":
    main()
