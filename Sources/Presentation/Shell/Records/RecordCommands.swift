package import Domain
import Presentation

/// `list`, `show`, `add`, `edit` and `delete` for one collection. All of it is read from the collection's table.
package struct RecordCommands<Fields: RecordFields>: CommandGroup {
    /// Draws more below a record, such as its picture.
    package typealias AfterShow = @MainActor (Snapshot<Record<Fields>>, Context) async throws -> Void

    private let afterShow: AfterShow?
    let records: Provider<any RecordUseCase<Fields>>
    let marks: Provider<ExportMarks>
    let id = Parameter.word(Fields.collection.singular.uppercased(), suggesting: { $0.shownIDs(in: Fields.collection) })
    let fields = Fields.schema.fields.map(Parameter.init)
    private let filters = Fields.schema.fields.compactMap { Parameter(filter: $0, in: Fields.schema) }
    private let sort = Parameter.option("--sort", "FIELD") { _ in
        RecordQuery.SortKey.all(of: Fields.schema).flatMap { [$0.name, "-" + $0.name] }
    }

    package init(
        _ records: @escaping Provider<any RecordUseCase<Fields>>, marks: @escaping Provider<ExportMarks>,
        afterShow: AfterShow? = nil
    ) {
        self.afterShow = afterShow
        self.records = records
        self.marks = marks
    }

    package var topic: String { Fields.collection.plural.capitalizedFirst }

    package var commands: [Command] {
        let schema = Fields.schema
        let many = schema.name.plural
        let one = ("aeiou".contains(schema.name.singular.prefix(1)) ? "an " : "a ") + schema.name.singular
        let orders = RecordQuery.SortKey.all(of: schema).map(\.name)
        let choices = schema.fields.compactMap { field in
            field.choices.map { "The \(field.name) is one of: \($0.joined(separator: ", "))." }
        }
        let required = zip(fields, schema.fields).map {
            Parameter.field($0.name, $0.placeholder ?? "", required: $1.isRequired, suggesting: $0.suggestions)
        }
        let sample = { (fields: [FieldInfo]) in fields.map { "\($0.name)=\($0.sample)" }.joined(separator: " ") }
        return [
            Command(
                "\(many) list", [.page, .perPage, .all] + filters + [sort], "List \(many).",
                detail: "FIELD is one of: \(orders.joined(separator: ", ")). Put - in front for descending.",
                example: "\(many) list --sort -\(orders[0])", run: list),
            Command(
                "\(many) show", [id], "Show one \(schema.name.singular).",
                detail: "\(id.name) is an id or, in the shell, a row of the last table of \(many), such as @2.",
                example: "\(many) show @1"
            ) { try await show(try $0.recordID(id, in: schema.name), $0) },
            Command(
                "\(many) add", required, "Add \(one).", detail: choices.joined(separator: " "),
                example: "\(many) add " + sample(schema.fields.filter(\.isRequired)), run: add),
            Command(
                "\(many) edit", [id] + fields, "Change \(one).",
                detail: "An empty value clears a field that can be empty.",
                example: "\(many) edit @1 " + sample([schema.fields[0]]), retryCheck: retryCheck, run: edit),
            Command(
                "\(many) delete", [id], "Delete \(one).", detail: "It asks on a terminal, and needs --yes elsewhere.",
                example: "\(many) delete @1", retryCheck: retryCheck, run: delete),
        ]
    }

    func show(_ id: String, _ context: Context) async throws {
        let detail = try context.model { RecordDetailViewModel(try context.useCase(records)) }
        try await context.read(detail) {
            await detail.show(id)
        } display: { snapshot in
            context.show(RecordView(record: snapshot.value.erased, marks: try marks(context.connection)))
            try context.shown().note(snapshot.value.erased)
            // A record that was made offline may still be called by its local id.
            try context.shown()[id, in: Fields.collection] = snapshot.value.erased
        }
        if let snapshot = detail.state.content { try await afterShow?(snapshot, context) }
    }

    func list(_ input: ListInput, _ context: Context) async throws {
        let list = try context.model { RecordListViewModel(try context.useCase(records)) }
        try await context.read(list) {
            await list.show(input)
        } display: { snapshot in
            let number = snapshot.value.numbers.lowerBound
            let page = snapshot.value.page.map(\.erased)
            context.show(
                ListView(
                    schema: Fields.schema, query: snapshot.value.query, number: number, page: page,
                    isStale: snapshot.isStale,
                    mode: context.shell.mode, marks: try marks(context.connection)))
            try context.noteTable(of: page.elements, in: Fields.collection)
            try context.memory().paging = (
                page.hasMore ? turn(input, to: number + 1) : nil, number > 1 ? turn(input, to: number - 1) : nil
            )
        }
    }

    private func list(_ context: Context) async throws {
        var input = try context.listInput()
        input.sort = context[sort]
        for (filter, field) in zip(filters, Fields.schema.fields.filter { $0.filterName != nil })
        where context.has(filter) {
            input.filters[field.filterName ?? ""] = try context.value(filter, of: field)
        }
        try await list(input, context)
    }

    private func turn(_ input: ListInput, to number: Int) -> ShellMemory.PageTurn {
        var input = input
        input.page = String(number)
        return { [input] in try await list(input, $0) }
    }
}

extension Parameter {
    fileprivate init(_ field: FieldInfo) {
        self = .field(field.name, field.kind == .tags ? "a,b" : "…") { $0.suggestions(for: field) }
    }

    fileprivate init?(filter field: FieldInfo, in schema: Schema) {
        guard let name = field.filterName else { return nil }
        self = .option("--" + name, name.uppercased()) { context in
            guard field.kind == .tags else { return context.suggestions(for: field) }
            return (try? context.shown().all(in: schema.name).flatMap { $0.fields[field].list ?? [] }) ?? []
        }
    }
}

extension FieldInfo {
    /// A value for an example in the help.
    fileprivate var sample: String {
        switch kind {
        case .text: "'Some \(name)'"
        case .wholeNumber: "2"
        case .price: "4.50"
        case .yesOrNo: "yes"
        case .date: "2026-03-01"
        case .tags: "a,b"
        case .choice(let choices): choices.first ?? ""
        case .reference: "@1"
        }
    }
}
