"""The Swift that scripts/new-feature writes for a collection."""

import json
from dataclasses import dataclass
from typing import NamedTuple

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
    in_demo_server: str
    typed: str
    on_wire: object


TYPES = {
    "text": Type("String", '""', True, ".text(200)", "Sample", "Sample"),
    "longtext": Type("String", '""', True, ".text(10_000)", "Sample", "Sample"),
    "int": Type("Int", "0", True, ".integer()", "3", 3),
    "price": Type("Price", "Price.zero", True, ".price", "4.50", "4.50"),
    "bool": Type("Bool", "false", False, ".bool", "yes", True),
    "date": Type("CalendarDate", "CalendarDate.first", True, ".date", "2026-03-01", "2026-03-01"),
    "tags": Type("[String]", "[String]()", False, ".tags", "a", ["a"]),
    "choice": Type("", "", False, "", "", ""),
    "ref": Type("", "", True, "", "7", "7"),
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
    """A reference's collection, or the choices."""
    owner: str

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
        if self.type == "choice":
            first = self.choices[0]
            return Type(self.enum, f"{self.enum}.{identifier(first)}", False, "", first, first)
        return TYPES[self.type]

    @property
    def is_required(self) -> bool:
        return self.kind.is_required and not self.is_optional

    @property
    def filter_name(self) -> str:
        return self.name.removesuffix("s") if self.type == "tags" else self.name

    @property
    def wire_name(self) -> str:
        return self.name + ("_id" if self.type == "ref" else "")

    @property
    def member(self) -> str:
        return identifier(self.name)

    def declaration(self) -> str:
        # No tags are an empty list, so they need no optional.
        if self.is_optional and self.type != "tags":
            return f"public var {self.member}: {self.kind.swift}?"
        if self.type == "tags":
            return f"public var {self.member}: [String] = []"
        return f"public var {self.member} = {self.kind.default}"

    def row(self) -> str:
        rules = [".required"] * self.is_required + [".longText"] * (self.type == "longtext")
        return "Field({}),".format(", ".join([f'"{self.name}"', "\\." + self.member.strip("`"), *rules]))

    def demo_server_row(self, target_path: str) -> str:
        kinds = {"ref": f'.reference(to: "{target_path}")', "choice": f".choice({json.dumps(self.choices)})"}
        defaults = {"bool": ".bool(false)", "choice": f'.text("{self.choices[0]}")', "tags": ".texts([])"}
        arguments = [f'"{self.wire_name}"', kinds.get(self.type, self.kind.in_demo_server)]
        if self.is_required:
            arguments.append("required: true")
        elif self.type == "tags" or not self.is_optional:
            arguments.append(f"default: {defaults[self.type]}")
        return f"Field({', '.join(arguments)}),"

    def pocketbase_row(self, target_path: str) -> str:
        text = {"type": "text", "required": self.is_required}
        kinds: dict[str, dict[str, object]] = {
            "text": {**text, "max": 200},
            "longtext": {**text, "max": 10_000},
            "int": {"type": "number", "onlyInt": True},
            "price": {"type": "number", "min": 0, "max": 999_999_999.99},
            "bool": {"type": "bool"},
            "date": {"type": "date", "required": self.is_required},
            "tags": {"type": "json"},
            "choice": {"type": "select", "required": not self.is_optional, "values": self.choices},
            "ref": {"type": "relation", "required": self.is_required, "target": target_path},
        }
        # PocketBase would store 0 or false for an empty one.
        needs_null = self.is_optional and self.type in ("int", "price", "bool")
        return json.dumps({"name": self.name, **({"type": "json"} if needs_null else kinds[self.type])})


@dataclass
class Collection:
    name: str
    plural: str
    fields: list[Field]
    has_alias: bool
    """False where the name means something else in the code, as Task does."""
    plurals: dict[str, str]
    """Of the collections that exist, by their singular."""

    @property
    def path(self) -> str:
        return self.plural.lower()

    @property
    def member(self) -> str:
        return self.plural[0].lower() + self.plural[1:]

    def path_of(self, reference: Field) -> str:
        return self.plurals.get(reference.detail.lower(), self.path)

    @property
    def types(self) -> set[str]:
        endings = ["Fields", "RuleTests", "WireTests", "FormTests", "CommandTests"]
        return {self.name + ending for ending in endings} | {f.enum for f in self.fields if f.type == "choice"}


def domain(collection: Collection) -> str:
    name = collection.name
    parts = ["public import Domain\npublic import EngineDomain"]
    if collection.has_alias:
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
    name, path, folder = collection.name, collection.path, collection.plural
    first = collection.fields[0]
    typed = "[" + ", ".join(f'"{field.name}": "{field.kind.typed}"' for field in collection.fields) + "]"
    line = " ".join(f"{field.name}={field.kind.typed}" for field in collection.fields)
    times = {"created_at": "2026-01-01T00:00:00Z", "updated_at": "2026-01-01T00:00:00Z"}
    reply = {"id": "1", "version": 1, **{field.wire_name: field.kind.on_wire for field in collection.fields}, **times}
    body = json.dumps(reply, indent=4).replace("\n", "\n" + " " * 12)
    return {
        f"Tests/Engine/DomainTests/{folder}/{name}RuleTests.swift": f"""import Domain
            import EngineDomain
            import EngineFakes
            import ShopDomain
            import Testing

            struct {name}RuleTests {{
                let repository = FakeRecordRepository([Record<{name}Fields>]())
                let input = {typed}

                @Test func goodInputIsSavedAndBadInputNeverLeaves() async throws {{
                    let useCase = DefaultRecordUseCase<{name}Fields>(repository: repository)
                    var bad = input
                    bad["{first.name}"] = String(repeating: "x", count: 10_001)
                    await #expect(throws: AppError.self) {{ try await useCase.add(bad) }}
                    _ = try await useCase.add(input)
                    #expect(repository.records.count == 1)
                }}
            }}
        """,
        f"Tests/Engine/DataTests/{folder}/{name}WireTests.swift": f"""import DataLayer
import Domain
import EngineDomain
import ShopData
import ShopDomain
import Testing

@testable import DataTestSupport
@testable import EngineData
@testable import Infrastructure

struct {name}WireTests {{
    @Test func everyFieldIsReadFromTheWire() async throws {{
        let reply = \"\"\"
            {body}
            \"\"\"
        let stub = StubTransport(["GET /{path}/1": [.status(200, reply)]])
        let repository = RemoteRecordRepository(.{collection.member}, api: stub.api(), endpoints: ReferenceBackend())
        let expected = {name}Fields.schema.apply({typed}, to: nil).values
        #expect(try await repository.record(withID: "1").value.fields == expected)
    }}
}}
""",
        f"Tests/Engine/PresentationTests/{folder}/{name}FormTests.swift": f"""import Domain
            import EngineDomain
            import EngineFakes
            import ShopDomain
            import EnginePresentation
            import Presentation
            import Testing

            @MainActor
            struct {name}FormTests {{
                let useCase = FakeRecordUseCase<{name}Fields>()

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
        f"Tests/Engine/ShellTests/{folder}/{name}CommandTests.swift": f"""import Domain
            import EngineDomain
            import EngineFakes
            import ShopDomain
            import Testing

            @MainActor
            struct {name}CommandTests {{
                let shell = TestShell()

                @Test func whatIsAddedIsListed() async {{
                    let commands = shell.commands(FakeRecordUseCase<{name}Fields>())
                    let add = "{path} add {line}"
                    let result = await shell.run(add, "{path} list", with: [commands])
                    #expect(result.status == 0 && result.screen.hasSuffix("1 of 1"))
                }}
            }}
        """,
    }


def new_files(collection: Collection) -> dict[str, str]:
    """By path. The formatter indents them."""
    name, folder = collection.name, collection.plural
    return {
        f"Engine/Shop/Domain/{folder}/{name}Fields.swift": domain(collection),
        f"Engine/Shop/Data/{folder}/Remote{folder}.swift": f"""import EngineData
            import ShopDomain

            extension RemoteCollection {{
                package static let {collection.member} = RemoteCollection({name}Fields.schema, path: "{collection.path}")
            }}
        """,
        **tests(collection),
    }


def pocketbase_migration(collection: Collection) -> str:
    rows = "".join(f"        {field.pocketbase_row(collection.path_of(field))},\n" for field in collection.fields)
    call = f'require(`${{__hooks}}/synced.js`)(app, "{collection.path}", [\n{rows}    ])'
    return f"migrate((app) => {{\n    {call}\n}})\n"


def insertions(collection: Collection) -> list[tuple[str, str, str]]:
    """Each file that exists already, the line there to write above, and what to write."""
    member = collection.member
    rows = "\n".join(field.demo_server_row(collection.path_of(field)) for field in collection.fields)
    use_cases = "Engine/App/Composition/UseCases.swift"
    here = "// new-feature adds here"
    return [
        ("Engine/App/Composition/Records.swift", here, f".{member},"),
        (
            use_cases,
            "// new-feature adds a property here",
            f"public var {member}: any RecordUseCase<{collection.name}Fields>",
        ),
        (use_cases, "// new-feature sets it here", f"{member} = wiring.records()"),
        ("Engine/App/Shell/Commands.swift", here, f"commands(\\.{member}),"),
        ("Support/DemoServer/Collections.swift", here, f'Collection(\n"{collection.path}",\n[\n{rows}\n]),'),
    ]
