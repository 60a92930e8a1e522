public import EngineDomain
public import EnginePresentation
import StrataDomain
import StrataPresentation
public import StrataTerminal

// The commands that write. Each one fills in the collection's form view model, and reports the result.
extension RecordCommands {
    func add(_ context: Context) async throws {
        let form = try form(context)
        form.start()
        if try context.identity().accountID != nil {
            for (parameter, field) in zip(fields, Fields.schema.editableFields) where field.isRequired {
                try await context.argument(parameter, orAsk: field.name.capitalizedFirst)
            }
        }
        try await submit(form, context)
        try await report(form, "Added", context)
    }

    func edit(_ context: Context) async throws {
        if context.has(.editor) { return try await editInEditor(context) }
        guard context.invocation.arguments.contains(where: { $0.parameter.kind == .field }) else {
            throw context.invocation.misuse("Name a field to change.")
        }
        let form = try await form(editing: context)
        try await submit(form, context)
        try await report(form, "Saved", context)
    }

    func delete(_ context: Context) async throws {
        let form = try await form(editing: context)
        try context.requireWayToConfirm()
        var asked: AnyRecord?
        await form.delete { record in
            asked = record.erased
            for warning in await names.cost(ofDeleting: record.erased, context)?.warnings ?? [] {
                context.console.notice(warning)
            }
            return await context.confirmDeleting(record.erased.title)
        }
        try await report(form, "Deleted", deleted: asked, context)
    }

    /// Returns the form, ready to edit the record that the command line names.
    public func form(editing context: Context) async throws -> RecordFormViewModel<Fields> {
        let recordID = try await names.id(id, in: Fields.collection, context)
        let form = try form(context)
        form.start(id: recordID)
        return form
    }

    /// Shows how the form's write ended, or throws its failure.
    public func report(
        _ form: RecordFormViewModel<Fields>, _ verb: String, deleted: AnyRecord? = nil, _ context: Context
    )
        async throws
    {
        if try await context.handleQueuedWrite(of: form) == .toSendNext { return }
        let result = try form.result()
        context.show(
            WriteView(
                record: result.record?.erased, status: result.status, verb: verb, deleted: deleted,
                marks: try marks(context.connection), write: result.write, titles: context.titles))
    }

    /// Stops `retry` from overwriting a later change to the record.
    public var retryCheck: RetryCheck {
        RetryCheck { context in
            try? records(context.connection.with(.whenUnreachable)).cachedRecord(withID: context[id] ?? "")?.value
                .erased.checksum
        } allows: { context, failure in
            try await context.useCase(records).requireUnchanged(context[id] ?? "", since: failure.checksum)
            return true
        }
    }

    private func form(_ context: Context) throws -> RecordFormViewModel<Fields> {
        try context.model { RecordFormViewModel(try context.useCase(records), shown: try context.shown()) }
    }

    /// Every field in the command line, including adjustments such as `price+`.
    func input(_ context: Context) throws -> RecordInput {
        var input = RecordInput()
        for (parameter, value) in context.invocation.arguments where parameter.kind == .field {
            // An adjustment's name is the field's name followed by `+` or `-`.
            let field = Fields.schema.field(parameter.name) ?? Fields.schema.field(String(parameter.name.dropLast()))
            input[parameter.name] = try field.flatMap { try names.value(parameter, of: $0, context) } ?? value
        }
        return input
    }

    /// Submits the form. If it is rejected, an interactive user is asked again for the invalid fields, and the other
    /// fields are kept.
    private func submit(_ form: RecordFormViewModel<Fields>, _ context: Context) async throws {
        // Do not ask again for an adjustment such as `price+=1`, because it has no value to offer for editing.
        let typed = try input(context)
        let values = fields.filter { typed[$0.name + "+"] ?? typed[$0.name + "-"] == nil }
        repeat {
            form.draft = Draft(try input(context))
            await form.submit()
        } while try await context.askAgain(for: values, after: form.state.failure)
    }
}

extension DeleteCost {
    var warnings: [String] {
        let referring = referrers.map { $1.counting($0.singular, plural: $0.plural) }.joined(separator: " and ")
        let all = [
            referrers.isEmpty
                ? nil : "It is referred to by \(referring). The server will refuse the delete, or change those too.",
            pictures == 0
                ? nil : "\(pictures.counting("picture")) will be lost: neither undo nor an export brings one back.",
            otherFields.isEmpty
                ? nil : "undo will not bring back the server's own fields: \(otherFields.joined(separator: ", ")).",
        ]
        return all.compactMap { $0 }
    }
}
