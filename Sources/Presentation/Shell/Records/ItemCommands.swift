import Domain

@MainActor
enum ItemCommands {
    static func show(_ context: Context) async throws(UserMessage) { try await show(try context.itemID(), context) }

    static func show(_ id: ItemID, _ context: Context) async throws(UserMessage) {
        let model = ItemViewModel(try context.app().browse)
        try await context.read(model) {
            await model.show(id, context.policy)
        } display: {
            context.show(ItemView(item: $0.value, marks: context.opened?.marks))
            (context.memory.shown[id], context.memory.shown[$0.value.id]) = ($0.value, $0.value)
        }
        if let snapshot = model.state.content { try await drawPicture(of: snapshot, context) }
    }

    static func add(_ context: Context) async throws(UserMessage) {
        let model = ItemFormViewModel(try context.app().edit, context.policy)
        if context.opened?.accountID != nil {
            _ = try await context.argument("name", orAsk: "Name")
            _ = try await context.argument("price", orAsk: "Price")
        }
        repeat { await model.add(context.itemInput) } while try await corrects(model, context)
        try await report(model, "Added", context)
    }

    static func edit(_ context: Context) async throws(UserMessage) {
        let id = try context.itemID()
        guard !context.itemInput.isEmpty else {
            throw context.invocation.misuse("Name a field to change, as in price=19.90.")
        }
        let model = ItemFormViewModel(try context.app().edit, context.policy)
        repeat {
            await model.edit(id, shown: context.memory.shown[id], context.itemInput)
        } while try await corrects(model, context)
        try await report(model, "Saved", of: id, context)
    }

    static func delete(_ context: Context) async throws(UserMessage) {
        let id = try context.itemID()
        guard context.canAsk || context.has("--yes") else {
            throw context.invocation.misuse("There is no terminal to ask on, so this needs --yes.")
        }
        let model = ItemFormViewModel(try context.app().edit, context.policy)
        var doomed: Item?
        await model.delete(id, shown: context.memory.shown[id]) { item in
            doomed = item
            return await context.confirm("Delete “\(Text(item.fields.name).truncated(to: 50).plain)”?")
        }
        if Task.isCancelled, case .loaded(.unchanged) = model.state { throw UserMessage(.cancelled) }
        try await report(model, "Deleted", of: id, deleted: doomed, context)
    }

    /// After a rejection, asks a person for the bad fields again and keeps the rest. Returns whether it has.
    private static func corrects(_ model: ItemFormViewModel, _ context: Context) async throws(UserMessage) -> Bool {
        guard context.canAsk, !context.has("--json"), let failure = model.state.failure,
            case .invalidInput(let errors) = failure.error
        else { return false }
        let fields = ItemField.allCases.filter { errors.map(\.field).contains($0.field) }
        guard !fields.isEmpty else { return false }
        context.show(failure: failure)
        do {
            for field in fields {
                try await context.ask(
                    field.rawValue.prefix(1).uppercased() + field.rawValue.dropFirst(), for: field.rawValue)
            }
        } catch {
            context.shell.record(failure, of: context)
            throw error
        }
        return true
    }

    private static func report(
        _ model: ItemFormViewModel, _ verb: String, of id: ItemID? = nil, deleted: Item? = nil, _ context: Context
    )
        async throws(UserMessage)
    {
        // The conflict's message shows their version, so the next edit is based on it.
        if let id, case .conflict(.overtaken(_, let theirs)) = model.state.failure?.error {
            context.memory.shown[id] = theirs
        }
        if var failure = model.state.failure, case .outcomeUnknown(_, let entry?) = failure.error {
            if let id { context.memory.shown[id] = nil }
            failure.resumption = ["outbox", "retry", String(entry)]
            throw failure
        }
        let result = try model.result()
        for case let id? in [id, result.item?.id] { context.memory.shown[id] = result.item }
        if case .queued(_, let entry, let reason?) = result {
            var failure = UserMessage(noting: reason)
            failure.resumption = ["outbox", "retry", String(entry)]
            // If the sign-in fails, the write is still queued, and the user is told so below.
            do { if try await context.signInAgain(after: reason) { return context.resume(after: failure) } } catch {
                context.show(failure: error)
            }
            context.sideFailure = failure
        }
        context.show(WriteView(result: result, verb: verb, deleted: deleted, marks: context.opened?.marks))
    }

    private static func drawPicture(of item: Snapshot<Item>, _ context: Context) async throws(UserMessage) {
        guard item.value.imageURL != nil, !context.has("--json"), let columns = context.terminal.pictureWidth,
            Chafa.isInstalled(environment: context.shell.host.environment)
        else { return }
        let model = PictureViewModel(try context.app().pictures)
        await model.show(item.value, item.isStale ? .always : context.policy)
        if case .picture(let bytes) = model.state.content {
            context.terminal.clearActivity()
            if await !Chafa.draw(bytes, columns: columns) {
                context.terminal.notice("The picture cannot be drawn; image save keeps it.")
            }
        } else if let failure = model.state.failure, !item.isStale {
            context.terminal.notice("The picture cannot be shown. " + failure.text)
            context.sideFailure = failure
        }
    }
}
