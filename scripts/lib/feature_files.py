"""The Swift that scripts/new-feature writes for a collection."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from feature_place import Place

KEYWORDS = {
    *("as", "associatedtype", "break", "case", "catch", "class", "continue", "default", "defer", "deinit", "do"),
    *("else", "enum", "extension", "fallthrough", "false", "fileprivate", "for", "func", "guard", "if", "import"),
    *("in", "inout", "internal", "is", "let", "nil", "operator", "private", "protocol", "public", "repeat"),
    *("rethrows", "return", "static", "struct", "subscript", "super", "switch", "throw", "throws", "true", "try"),
    *("typealias", "var", "where", "while"),
}


class Type(NamedTuple):
    swift: str
    default: str
    is_required: bool
    typed: str
    on_wire: object


TYPES = {
    "text": Type("String", '""', True, "Sample", "Sample"),
    "longtext": Type("String", '""', True, "Sample", "Sample"),
    "int": Type("Int", "0", True, "3", 3),
    "decimal": Type("Decimal", "Decimal.zero", True, "-3", "-3"),
    "price": Type("Price", "Price.zero", True, "4.50", "4.50"),
    "bool": Type("Bool", "false", False, "yes", True),
    "date": Type("CalendarDate", "CalendarDate.first", True, "2026-03-01", "2026-03-01"),
    "datetime": Type("Date", "Date(timeIntervalSince1970: 0)", True, "2026-03-01T09:30:00Z", "2026-03-01T09:30:00Z"),
    "tags": Type("[String]", "[]", False, "a", ["a"]),
    "choice": Type("", "", False, "", ""),
    "ref": Type("", "", True, "7", "7"),
    "refs": Type("", "[]", False, "7", ["7"]),
}


def identifier(snake: str) -> str:
    first, *rest = snake.split("_")
    word = first + "".join(part.capitalize() for part in rest)
    return f"`{word}`" if word in KEYWORDS else word


@dataclass
class Field:
    name: str
    type: str
    is_optional: bool
    detail: str
    """A reference's collection, the choices, or the number of decimals."""
    owner: str
    is_read_only: bool = False

    @property
    def choices(self) -> list[str]:
        return self.detail.split(",")

    @property
    def enum(self) -> str:
        return self.owner + "".join(part.capitalize() for part in self.name.split("_"))

    @property
    def kind(self) -> Type:
        if self.type == "ref":
            swift = f"Reference<{self.detail}Fields>"
            return TYPES["ref"]._replace(swift=swift, default=swift + "()")
        if self.type == "refs":
            return TYPES["refs"]._replace(swift=f"Set<Reference<{self.detail}Fields>>")
        if self.type == "choice":
            first = self.choices[0]
            return Type(self.enum, f"{self.enum}.{identifier(first)}", False, first, first)
        return TYPES[self.type]

    @property
    def is_required(self) -> bool:
        return self.kind.is_required and not self.is_optional and not self.is_read_only

    @property
    def filter_name(self) -> str:
        return self.name.removesuffix("s") if self.type in ("tags", "refs") else self.name

    @property
    def wire_name(self) -> str:
        return self.name + ("_id" if self.type == "ref" else "")

    @property
    def member(self) -> str:
        return identifier(self.name)

    def declaration(self) -> str:
        # An empty list needs no optional.
        if self.type in ("tags", "refs"):
            return f"public var {self.member}: {self.kind.swift} = []"
        if self.is_optional:
            return f"public var {self.member}: {self.kind.swift}?"
        return f"public var {self.member} = {self.kind.default}"

    def row(self) -> str:
        rules = [".required"] * self.is_required + [".longText"] * (self.type == "longtext")
        rules += [f".places({self.detail})"] * (self.type == "decimal") + [".readOnly"] * self.is_read_only
        return "Field({}),".format(", ".join([f'"{self.name}"', "\\." + self.member.strip("`"), *rules]))

    def pocketbase_row(self, target_path: str) -> str:
        text = {"type": "text", "required": self.is_required}
        kinds: dict[str, dict[str, object]] = {
            "text": {**text, "max": 200},
            "longtext": {**text, "max": 10_000},
            "int": {"type": "number", "onlyInt": True},
            "price": {"type": "number", "min": 0, "max": 999_999_999.99},
            "decimal": {"type": "number"},
            "datetime": {"type": "date", "required": self.is_required},
            "refs": {"type": "relation", "maxSelect": 1_000, "target": target_path},
            "bool": {"type": "bool"},
            "date": {"type": "date", "required": self.is_required},
            "tags": {"type": "json"},
            "choice": {
                "type": "select",
                "required": not self.is_optional and not self.is_read_only,
                "values": self.choices,
            },
            "ref": {"type": "relation", "required": self.is_required, "target": target_path},
        }
        # PocketBase would store 0 or false for an empty one.
        needs_null = self.is_optional and self.type in ("int", "decimal", "price", "bool")
        return json.dumps({"name": self.name, **({"type": "json"} if needs_null else kinds[self.type])})


@dataclass
class Collection:
    name: str
    plural: str
    fields: list[Field]
    plurals: dict[str, str]
    """Of the collections that exist, by their singular."""
    known_words: set[str]
    library_words: set[str]
    place: Place

    @property
    def fields_type(self) -> str:
        """With its module, where Strata has a type of that name too."""
        name = self.name + "Fields"
        return f"{self.place.prefix}Domain.{name}" if name in self.library_words else name

    @property
    def path(self) -> str:
        return self.plural.lower()

    def path_of(self, reference: Field) -> str:
        return self.plurals.get(reference.detail.lower(), self.path)

    @property
    def types(self) -> set[str]:
        endings = ["Fields", "RuleTests", "WireTests", "FormTests", "CommandTests"]
        return {self.name + ending for ending in endings} | {f.enum for f in self.fields if f.type == "choice"}


def domain(collection: Collection) -> str:
    name = collection.name
    needs_foundation = any(field.type in ("decimal", "datetime") for field in collection.fields)
    parts = ["public import EngineDomain" + "\npublic import Foundation" * needs_foundation]
    # Task, for one, means something else already.
    if name not in collection.known_words:
        parts.append(f"public typealias {name} = Record<{name}Fields>")
    for field in (field for field in collection.fields if field.type == "choice"):
        cases = [identifier(word) + (f' = "{word}"' if "_" in word else "") for word in field.choices]
        lines = "".join(f"case {case}\n" for case in cases)
        parts.append(f"public enum {field.enum}: String, CaseIterable, FieldType {{\n{lines}}}")
    declarations = "\n".join(field.declaration() for field in collection.fields)
    rows = "\n".join(field.row() for field in collection.fields)
    parts.append(f"""public struct {name}Fields: RecordFields {{
        {declarations}

        public static let fields: [Field<Self>] = [
            {rows}
        ]
        public static let collection = CollectionName("{name.lower()}", plural: "{collection.path}")
        public static let schema = Schema(Self.self)

        public init() {{}}

        /// Rules that span fields or time go here. `old` is nil for a new record.
        public static func check(from old: Self?, to new: Self) -> [FieldError] {{ [] }}
    }}""")
    return "\n\n".join(parts) + "\n"


def tests(collection: Collection) -> dict[str, str]:
    name, path, folder, fields = collection.name, collection.path, collection.plural, collection.fields_type
    prefix = collection.place.prefix
    for_rules, for_wire, for_form, for_commands = (f"{place}/{folder}/{name}" for place in collection.place.tests)
    editable = [field for field in collection.fields if not field.is_read_only]
    typed = "[" + ", ".join(f'"{field.name}": "{field.kind.typed}"' for field in editable) + "]"
    line = " ".join(f"{field.name}={field.kind.typed}" for field in editable)
    times = {"created_at": "2026-01-01T00:00:00Z", "updated_at": "2026-01-01T00:00:00Z"}
    reply = {"id": "1", **{field.name: field.kind.on_wire for field in editable}, **times}
    body = json.dumps(reply, indent=4).replace("\n", "\n" + " " * 12)
    return {
        f"{for_rules}RuleTests.swift": f"""import EngineFakes
            import {prefix}Domain
            import Testing

            struct {name}RuleTests {{
                let repository = FakeRecordRepository([Record<{fields}>]())
                let input = {typed}

                @Test func goodInputIsSavedAndBadInputNeverLeaves() async throws {{
                    let useCase = DefaultRecordUseCase<{fields}>(repository: repository)
                    var bad = input
                    bad["{editable[0].name}"] = String(repeating: "x", count: 10_001)
                    await #expect(throws: AppError.self) {{ try await useCase.add(bad) }}
                    _ = try await useCase.add(input)
                    #expect(repository.records.count == 1)
                }}
            }}
        """,
        f"{for_wire}WireTests.swift": f"""import EngineEndpoints
import Foundation
import {prefix}Data
import {prefix}Domain
import Testing

struct {name}WireTests {{
    @Test func itIsListedAndItsFieldsAreReadFromTheWire() throws {{
        let reply = \"\"\"
            {body}
            \"\"\"
        let collection = try #require(collections.first {{ $0.schema == {fields}.schema }})
        let record = try RecordJSON(collection).record(in: HTTPResponse(200, body: Data(reply.utf8)))
        let expected = {fields}.schema.apply({typed}, to: nil).values
        #expect(record.fields.fields(differingFrom: expected).map(\\.name) == [])
    }}
}}
""",
        f"{for_form}FormTests.swift": f"""import EngineFakes
            import {prefix}Domain
            import EnginePresentation
            import Testing

            @MainActor
            struct {name}FormTests {{
                let useCase = FakeRecordUseCase<{fields}>()

                @Test func whatTheFormAddsShowsInTheList() async {{
                    let form = RecordFormViewModel(useCase)
                    form.draft = {typed}
                    #expect(form.canSubmit)
                    await form.submit()
                    let list = RecordListViewModel(useCase)
                    await list.show()
                    #expect(list.records.count == 1)
                }}
            }}
        """,
        f"{for_commands}CommandTests.swift": f"""import EngineTesting
            import Foundation
            import {prefix}Domain
            import Testing

            @MainActor
            struct {name}CommandTests {{
                @Test func whatIsAddedIsListed() async {{
                    let commands = FakeShell.commands(on: FakeRecordUseCase<{fields}>())
                    let add = "{path} add {line}"
                    let result = await FakeShell.run(add, "{path} list", with: [commands])
                    #expect(result.status == 0 && result.screen.hasSuffix("1 of 1"))
                }}
            }}
        """,
    }


def new_files(collection: Collection) -> dict[str, str]:
    """By path. The formatter indents them."""
    path = f"{collection.place.sources}/Domain/{collection.plural}/{collection.name}Fields.swift"
    return {path: domain(collection), **tests(collection)}


def pocketbase_migration(collection: Collection) -> str:
    rows = "".join(f"        {field.pocketbase_row(collection.path_of(field))},\n" for field in collection.fields)
    call = f'require(`${{__hooks}}/synced.js`)(app, "{collection.path}", [\n{rows}    ])'
    return f"migrate((app) => {{\n    {call}\n}})\n"
