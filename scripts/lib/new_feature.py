"""Reads the description of a new collection, checks it, and writes its files. feature_files.py has their text."""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path

from feature_files import TYPES, Collection, Field, new_files, pocketbase_migration
from feature_place import Place, library_code

MARK = "// new-feature adds here"
# Every record has these already.
RESERVED_FIELDS = {"id", "version", "origin", "created_at", "updated_at", "pending", "image_url", "self", "init"}
RESERVED_FIELDS |= {"owner", "created", "updated", "expand"}
# A field that lists can be filtered by becomes an option and a query parameter.
RESERVED_FILTERS = {"page", "per_page", "all", "sort", "q", "server", "json", "offline", "timeout", "ca", "pin", "yes"}
RESERVED_FILTERS |= {"verbose", "help", "where", "columns"}
ROUTES = {"auth", "users", "health", "search", "feed", "events", "faults", "batch"}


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
    is_filter = field.type in ("ref", "refs", "choice", "tags")
    if field.name in RESERVED_FIELDS or (is_filter and field.filter_name in RESERVED_FILTERS):
        sys.exit(f"The field name {field.name} is taken. Choose another.")
    if field.type in ("ref", "refs"):
        if field.detail == owner and field.is_required:
            sys.exit(f"The first {owner.lower()} would have none to refer to. Write {text}?")
        if field.detail != owner and not re.search(rf"(struct|extension) {field.detail}Fields: RecordFields", code):
            sys.exit(f"Name a collection that exists, as in {field.name}:{field.type}:NAME. Add that one first.")
    elif field.type == "choice":
        if not all(re.fullmatch(r"[a-z][a-z0-9_]*", word) for word in field.choices):
            sys.exit(f"List the choices in lower case, as in {field.name}:choice:open,done.")
        if len(set(field.choices)) < len(field.choices) or {"self", "init"} & set(field.choices):
            sys.exit(f"A choice of {field.name} is given twice, or is a word that Swift reserves.")
    elif field.type == "decimal":
        if field.detail not in list("0123456"):
            sys.exit(f"Give the number of decimals, from 0 to 6, as in {field.name}:decimal:2.")
    elif field.detail:
        sys.exit(f"The type {field.type} takes nothing after it.")
    return field


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/new-feature",
        description="Adds a collection.",
        epilog="The types are text, longtext, int, decimal:N, price, bool, date, datetime, tags, choice:A,B, ref:NAME "
        "and refs:NAME. A ? at the end makes a field optional.",
    )
    parser.add_argument("name", help="of one record, such as Supplier")
    parser.add_argument("fields", nargs="+", metavar="field:type", help="such as name:text or item:ref:Item")
    parser.add_argument("--plural", help="for a word that does not take -s, -es or -ies")
    parser.add_argument("--read-only", action="append", default=[], metavar="FIELD", help="one that the server sets")
    parser.add_argument("--app", type=Path, help=argparse.SUPPRESS)
    return parser.parse_intermixed_args()


def mark_read_only(fields: list[Field], names: list[str]) -> None:
    if unknown := set(names) - {field.name for field in fields}:
        sys.exit(f"--read-only names {unknown.pop()}, which is not among the fields.")
    for field in fields:
        field.is_read_only = field.name in names
    if all(field.is_read_only for field in fields):
        sys.exit("Leave at least one field that is not read-only.")


def read_collection(arguments: argparse.Namespace, place: Place) -> Collection:
    name: str = arguments.name
    plural: str = arguments.plural or plural_of(name)
    plural = plural[:1].upper() + plural[1:]
    if not all(re.fullmatch(r"[A-Z][A-Za-z0-9]+", word) for word in (name, plural)):
        sys.exit("Give a name of two or more letters and digits that begins with a capital, such as Supplier.")

    code, library = place.own_code(), library_code()
    fields = [read_field(text, name, code) for text in arguments.fields]
    mark_read_only(fields, ",".join(arguments.read_only).split(",") if arguments.read_only else [])
    spellings = [word for field in fields for word in {field.name, field.member, field.wire_name, field.filter_name}]
    if twice := [word for word in spellings if spellings.count(word) > 1]:
        sys.exit(f"Two fields would be called {twice[0]}, in Swift, on the wire or as an option.")
    own_words, library_words = words_in(code), words_in(library)
    plurals = dict(re.findall(r'CollectionName\("(\w+)", plural: "(\w+)"\)', code))
    collection = Collection(name, plural, fields, plurals, own_words | library_words, library_words, place)
    # The hand-written commands for items are in no app on the engine.
    commands = set(re.findall(r'Command\(\s*"(\w+)', code + library)) - {"items"}
    taken = {*ROUTES, *commands, *plurals.values(), "sql"}
    if (
        collection.path in taken
        or collection.types & own_words
        or (place.root / place.sources / "Domain" / plural).exists()
    ):
        sys.exit(f"The name {name} is taken, so nothing was changed.")
    return collection


def words_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r'//.*|"[^"\n]*"', "", code)))


def main() -> None:
    arguments = read_arguments()
    place = Place.of(arguments.app)
    collection = read_collection(arguments, place)
    texts = new_files(collection)
    listing = f"{place.sources}/Data/Collections.swift"
    text = (place.root / listing).read_text(encoding="utf-8")
    if MARK not in text:
        sys.exit(f"{listing} no longer has the line “{MARK}”, so nothing was changed.")
    # The formatter takes the comma off a list's only element.
    text = re.sub(rf"\)(\n\s*{MARK})", r"),\1", text)
    texts[listing] = text.replace(MARK, f"RemoteCollection({collection.fields_type}.schema),\n{MARK}")
    if (place.root / place.migrations).is_dir():
        # They run in the order of their names, and one may refer to a collection that was added a moment before.
        numbers = [int(path.name.split("_")[0]) for path in (place.root / place.migrations).glob("[0-9]*_*.js")]
        number = max(int(time.time()), max(numbers, default=0) + 1)
        texts[f"{place.migrations}/{number}_{collection.path}.js"] = pocketbase_migration(collection)
    for path, text in texts.items():
        (place.root / path).parent.mkdir(parents=True, exist_ok=True)
        (place.root / path).write_text(text, encoding="utf-8")
        print(path)
    swift_files = [path for path in texts if path.endswith(".swift")]
    subprocess.run(["swift", "format", "--in-place", *swift_files], cwd=place.root, check=True)
    print(f"\nTry it with: scripts/run help {collection.path}")


if __name__ == "__main__":
    main()
