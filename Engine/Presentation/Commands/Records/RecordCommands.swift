public import EngineDomain
import EnginePresentation
package import StrataDomain
import StrataPresentation
public import StrataTerminal

/// The commands `list`, `show`, `add`, `edit` and `delete` for one collection. They are generated from its schema.
public struct RecordCommands<Fields: RecordFields>: CommandGroup {
    /// Draws more below a record, such as its picture.
    package typealias AfterShow = @MainActor (Snapshot<Record<Fields>>, Context) async throws -> Void

    /// Extends a command that writes one record to work on many. If `setting` is given, the command is an edit that
    /// always sets those values.
    package typealias Extending = @MainActor (Command, RecordCommands, _ setting: RecordInput?) -> Command

    package var afterShow: AfterShow?
    package var extendingWrites: Extending = { command, _, _ in command }
    let records: Provider<any RecordUseCase<Fields>>
    let marks: Provider<ExportMarks>
    let names: RecordNames
    /// The positional argument that names a record, such as `TASK`.
    public let id: Parameter
    let fields: [Parameter]
    private let filters: [(option: Parameter, field: FieldInfo)]
    private let sort = Parameter.option(
        "--sort", "FIELD", summary: "Sort by this field. Put - in front for descending order."
    ) { context in
        context.continuingList(with: Fields.schema.sortableFields.flatMap { [$0.name, "-" + $0.name] })
    }

    /// If an error is about an argument of a use case, changes it to name the shell's option instead.
    public func amend(_ failure: inout Failure, _ context: Context) { failure.useOptionNames() }

    package init(
        _ records: @escaping Provider<any RecordUseCase<Fields>>, marks: @escaping Provider<ExportMarks>,
        names: RecordNames
    ) {
        self.records = records
        self.marks = marks
        self.names = names
        let schema = Fields.schema
        id = .word(schema.name.singular.uppercased()) { names.suggestions(in: schema.name, $0) }
        fields = schema.editableFields.map { field in
            .field(field.name, field.kind.storage == .list ? "a,b" : "…") {
                names.suggestions(for: field, in: schema, $0)
            }
        }
        filters = schema.fields.compactMap { field in
            field.filterName.map {
                (
                    .option("--" + $0, $0.uppercased(), summary: "List only the records with this \($0).") {
                        names.suggestions(for: field, in: schema, $0)
                    }, field
                )
            }
        }
    }

    /// The collection's name, as a heading in help.
    public var topic: String { Fields.collection.plural.capitalizedFirst }

    /// The `list`, `show`, `add`, `edit` and `delete` commands.
    public var commands: [Command] {
        let schema = Fields.schema
        let many = schema.name.plural
        let one = schema.name.withArticle
        let orders = schema.sortableFields.map(\.name)
        let choices = schema.editableFields.compactMap { field in
            field.choices.map { "The \(field.name) is one of: \($0.joined(separator: ", "))." }
        }
        let required = zip(fields, schema.editableFields).map {
            Parameter.field($0.name, $0.placeholder ?? "", required: $1.isRequired, suggesting: $0.suggestions)
        }
        let sample = { (fields: [FieldInfo]) in
            fields.map { "\($0.name)=\($0.kind.example(for: $0.name))" }.joined(separator: " ")
        }
        let listDetail =
            "FIELD is one of: \(orders.joined(separator: ", ")). To sort by several, put a comma between them. "
            + "A condition is a field, one of = != < <= > >= or ~ for contains, and a value, as in \(schema.sampleCondition). "
            + "A choice or a reference may list several, with commas."
        return [
            Command(
                "\(many) list",
                [.page, .perPage, .all] + filters.map(\.option) + [sort] + Parameter.selecting(schema, knowing: names),
                "List \(many).",
                detail: listDetail,
                example: "\(many) list --sort -\(orders[0])", run: list),
            Command(
                "\(many) show", [id], "Show one \(schema.name.singular).",
                detail: "\(id.name) is an id or, in the shell, a name or a row of the last table, such as @2.",
                example: "\(many) show @1"
            ) { try await show(try await names.id(id, in: schema.name, $0), $0) },
            Command(
                "\(many) add", required, "Add \(one).", detail: choices.joined(separator: " "),
                example: "\(many) add " + sample(schema.fields.filter(\.isRequired)), run: add),
            extendingWrites(
                Command(
                    "\(many) edit", [id] + fields + [.editor], "Change \(one).",
                    detail: "An empty value clears a field that can be empty. ",
                    example: "\(many) edit @1 " + sample(Array(schema.editableFields.prefix(1))),
                    retryCheck: retryCheck, run: edit), self, nil),
            extendingWrites(
                Command(
                    "\(many) delete", [id], "Delete \(one).",
                    detail: "In a terminal, the command asks for confirmation. In a script, it needs --yes.",
                    example: "\(many) delete @1", retryCheck: retryCheck, run: delete), self, nil),
        ]
    }

    func show(_ id: String, _ context: Context) async throws {
        let detail = try context.model { RecordDetailViewModel(try context.useCase(records)) }
        try await context.read(detail) {
            await detail.show(id)
        } display: { snapshot in
            context.show(RecordView(record: snapshot.value.erased, marks: try marks(context.connection)))
            try context.shown().note(snapshot.value.erased)
            // Also store it under the id that was typed, which may be the local id of a record that was created
            // offline.
            try context.shown()[id, in: Fields.collection] = snapshot.value.erased
        }
        if let snapshot = detail.state.content { try await afterShow?(snapshot, context) }
    }

    /// Shows a list, using the `--where` and `--columns` options of the command line.
    func list(_ input: ListInput, _ context: Context) async throws {
        let columns = try context.columnNames.map { try ListColumn.named($0, in: Fields.schema) }
        var input = input
        input.conditions = try context.conditions(on: Fields.schema)
        // The shell keeps the records that it shows, for later commands. A one-shot command does not, so it can stream
        // them.
        if input.wantsAll, context.shell.mode == .oneShot {
            return try await printWholeList(input, columns: columns, context)
        }
        try await list(input, columns: columns, context)
    }

    private func list(_ input: ListInput, columns: [ListColumn]?, _ context: Context) async throws {

        let list = try context.model { RecordListViewModel(try context.useCase(records)) }
        try await context.read(list) {
            await list.show(input)
        } display: { snapshot in
            let number = snapshot.value.numbers.lowerBound
            let page = snapshot.value.page.map(\.erased)
            context.show(
                ListView(
                    schema: Fields.schema, query: snapshot.value.query, number: number, page: page,
                    isStale: snapshot.isStale, mode: context.shell.mode, marks: try marks(context.connection),
                    chosen: columns))
            try context.noteTable(of: page.elements, in: Fields.collection, showing: columns?.compactMap(\.field))
            try context.savePage(number, hasMore: page.hasMore) { number, context in
                var turned = input
                turned.page = String(number)
                try await self.list(turned, columns: columns, context)
            }
        }
    }

    private func list(_ context: Context) async throws {
        var input = try context.listInput()
        input.sort = context[sort]
        for (option, field) in filters {
            input.filters[field.filterName ?? ""] = try names.value(option, of: field, context)
        }
        try await list(input, context)
    }
}

extension Schema {
    /// An example condition on one of the schema's fields, for the help text.
    var sampleCondition: String {
        if let field = fields.first(where: \.kind.isNumber) { return field.name + "<20" }
        let field = fields.first { $0.choices != nil } ?? fields[0]
        return field.name + "=" + field.kind.example(for: field.name)
    }
}

extension CollectionName {
    var withArticle: String { ("aeiou".contains(singular.prefix(1)) ? "an " : "a ") + singular }
}
