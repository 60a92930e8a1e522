"""Reads the description of a new collection, checks it, and writes its files. feature_files.py has their text."""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path

from feature_files import TYPES, Collection, Field, insertions, new_files, pocketbase_migration

ROOT = Path(__file__).resolve().parents[2]
MIGRATIONS = "Examples/pocketbase/pb_migrations"
# Every record has these already.
RESERVED_FIELDS = {"id", "version", "origin", "created_at", "updated_at", "pending", "image_url", "self", "init"}
RESERVED_FIELDS |= {"owner", "created", "updated", "expand"}
# A field that lists can be filtered by becomes an option and a query parameter.
RESERVED_FILTERS = {"page", "per_page", "all", "sort", "q", "server", "json", "offline", "timeout", "ca", "pin", "yes"}
RESERVED_FILTERS |= {"verbose", "help", "where", "columns"}
ROUTES = {"auth", "users", "health", "search", "feed", "events", "faults", "batch"}


def swift_code() -> str:
    folders = [ROOT / "Sources", ROOT / "Engine", ROOT / "Support", ROOT / "Tests"]
    return "".join(path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.swift"))


def plural_of(name: str) -> str:
    if re.search(r"[^aeiou]y$", name):
        return name[:-1] + "ies"
    return name + ("es" if re.search(r"(s|x|z|ch|sh)$", name) else "s")


def read_field(text: str, owner: str, code: str) -> Field:
    parts = re.fullmatch(r"([a-z][a-z0-9_]*):(\w+)(\??)(?::([\w,]+))?(\??)", text)
    if not parts:
        sys.exit(f"Write {text} as NAME:TYPE, with a name in lower case, such as due_on:date?")
    field = Field(parts[1], parts[2], is_optional=bool(parts[3] or parts[5]), detail=parts[4] or "", owner=owner)
    if field.type not in TYPES:
        sys.exit(f"There is no type {field.type}. Choose from: {', '.join(TYPES)}.")
    is_filter = field.type in ("ref", "choice", "tags")
    if field.name in RESERVED_FIELDS or (is_filter and field.filter_name in RESERVED_FILTERS):
        sys.exit(f"The field name {field.name} is taken. Choose another.")
    if field.type == "ref":
        if field.detail == owner and not field.is_optional:
            sys.exit(f"The first {owner.lower()} would have none to refer to. Write {text}?")
        if field.detail != owner and not re.search(rf"(struct|extension) {field.detail}Fields: RecordFields", code):
            sys.exit(f"Name a collection that exists, as in {field.name}:ref:Item.")
    elif field.type == "choice":
        if not all(re.fullmatch(r"[a-z][a-z0-9_]*", word) for word in field.choices):
            sys.exit(f"List the choices in lower case, as in {field.name}:choice:open,done.")
        if len(set(field.choices)) < len(field.choices) or {"self", "init"} & set(field.choices):
            sys.exit(f"A choice of {field.name} is given twice, or is a word that Swift reserves.")
    elif field.detail:
        sys.exit(f"The type {field.type} takes nothing after it.")
    return field


def read_collection() -> Collection:
    parser = argparse.ArgumentParser(
        prog="scripts/new-feature",
        description="Adds a collection.",
        epilog="The types are text, longtext, int, price, bool, date, tags, choice:A,B and ref:NAME. "
        "A ? at the end makes a field optional.",
    )
    parser.add_argument("name", help="of one record, such as Supplier")
    parser.add_argument("fields", nargs="+", metavar="field:type", help="such as name:text or item:ref:Item")
    parser.add_argument("--plural", help="for a word that does not take -s, -es or -ies")
    arguments = parser.parse_args()
    name: str = arguments.name
    plural: str = arguments.plural or plural_of(name)
    plural = plural[:1].upper() + plural[1:]
    if not all(re.fullmatch(r"[A-Z][A-Za-z0-9]+", word) for word in (name, plural)):
        sys.exit("Give a name of two or more letters and digits that begins with a capital, such as Supplier.")

    code = swift_code()
    fields = [read_field(text, name, code) for text in arguments.fields]
    spellings = [word for field in fields for word in {field.name, field.member, field.wire_name, field.filter_name}]
    if twice := [word for word in spellings if spellings.count(word) > 1]:
        sys.exit(f"Two fields would be called {twice[0]}, in Swift, on the wire or as an option.")
    words = set(re.findall(r"\w+", re.sub(r'//.*|"[^"\n]*"', "", code)))
    plurals = dict(re.findall(r'CollectionName\("(\w+)", plural: "(\w+)"\)', code))
    collection = Collection(name, plural, fields, has_alias=name not in words, plurals=plurals)
    use_cases = re.findall(r"public (?:var|let) (\w+)", (ROOT / "Engine/App/Composition/UseCases.swift").read_text())
    commands = re.findall(r'Command\(\s*"(\w+)', code)
    taken = {word.lower() for word in [*ROUTES, *use_cases, *commands, *plurals.values(), "core", "records"]}
    if collection.path in taken or collection.types & words or (ROOT / "Engine/Shop/Domain" / plural).exists():
        sys.exit(f"The name {name} is taken, so nothing was changed.")
    return collection


def main() -> None:
    collection = read_collection()
    texts = new_files(collection)
    for path, anchor, lines in insertions(collection):
        text = texts.get(path) or (ROOT / path).read_text(encoding="utf-8")
        if anchor not in text:
            sys.exit(f"{path} no longer has the line “{anchor}”, so nothing was changed.")
        if lines.endswith(","):
            # The formatter takes the comma off a list's only element.
            text = re.sub(rf"(?m)^([^/\n]*[^,\s])(\n\s*{anchor})", r"\1,\2", text)
        texts[path] = text.replace(anchor, f"{lines}\n{anchor}")
    if (ROOT / MIGRATIONS).is_dir():
        # They run in the order of their names, and one may refer to a collection that was added a moment before.
        numbers = [int(path.name.split("_")[0]) for path in (ROOT / MIGRATIONS).glob("[0-9]*_*.js")]
        number = max(int(time.time()), max(numbers, default=0) + 1)
        texts[f"{MIGRATIONS}/{number}_{collection.path}.js"] = pocketbase_migration(collection)
    for path, text in texts.items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(text, encoding="utf-8")
        print(path)
    swift_files = [path for path in texts if path.endswith(".swift")]
    subprocess.run(["swift", "format", "--in-place", *swift_files], cwd=ROOT, check=True)
    print(f"\nTry it with: scripts/run help {collection.path}")


if __name__ == "__main__":
    main()
