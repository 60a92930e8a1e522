package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The commands that add, edit and delete an item. Each command fills in the form, submits it, and shows the result.
package struct ItemCommands: CommandGroup {
    private let name = Parameter.field("name")
    private let price = Parameter.field("price")
    private let category = Parameter.field("category") { _ in ItemRules.categories }
    private let description = Parameter.field("description")
    private let tags = Parameter.field("tags", "a,b")
    private let items: Provider<any ItemUseCase>
    private let origin: Provider<String>

    /// `origin` identifies the server and the account in JSON output. See `ItemView.origin`.
    package init(items: @escaping Provider<any ItemUseCase>, origin: @escaping Provider<String>) {
        self.items = items
        self.origin = origin
    }

    package let topic = "Items"

    package var commands: [Command] {
        [
            Command(
                "items add", fields + [.key], "Add an item.",
                detail:
                    "It needs a name and a price. The category is one of: \(ItemRules.categories.joined(separator: ", ")).",
                example: "items add name='Some name' price=4.50", run: add),
            Command(
                "items edit", [.item] + fields, "Change an item.",
                detail: "An empty value clears a field that can be empty.",
                example: "items edit @1 name='Some name'", retryCheck: retryCheck, run: edit),
            Command(
                "items delete", [.item], "Delete an item.",
                detail: "In a terminal, the command asks for confirmation. In a script, it needs --yes.",
                example: "items delete @1", retryCheck: retryCheck, run: delete),
        ]
    }

    private var fields: [Parameter] { [name, price, category, description, tags] }

    private func draft(_ context: Context) -> ItemDraft {
        ItemDraft(
            name: context[name], price: context[price], category: context[category], description: context[description],
            tags: context[tags])
    }

    private func add(_ context: Context) async throws {
        if try context.identity().accountID != nil {
            try await context.argument(name, orAsk: "Name")
            try await context.argument(price, orAsk: "Price")
        }
        let form = try form(context)
        form.start(key: context.idempotencyKey)
        try await submit(form, context)
        try show(.added, form, context)
    }

    private func edit(_ context: Context) async throws {
        guard fields.contains(where: context.has) else { throw context.invocation.misuse("Name a field to change.") }
        let id = try await context.itemID(asking: items)
        let shown = try context.shownItems()
        // Report invalid values before fetching the item, so that bad input sends no request.
        if shown[id] == nil, !context.canAsk { try validate { $0.add(draft(context).errorsInValues) } }
        let base = try await base(id, context)
        let form = try form(context)
        form.start(editing: base)
        try await submit(form, context)
        shown[id] = form.base
        try show(form.base == base ? .none : .edited(from: base.fields), form, context)
    }

    private func delete(_ context: Context) async throws {
        let id = try await context.itemID(asking: items)
        try context.requireWayToConfirm()
        let base = try await base(id, context)
        guard await context.confirmDeleting(base.fields.name) else {
            if Task.isCancelled { throw AppError.cancelled }
            return context.show(
                ItemWriteView(item: base, write: .none, origin: try context.useCase(origin)))
        }
        let form = try form(context)
        form.start(editing: base)
        await form.delete()
        try context.shownItems()[id] = form.state.failure == nil ? nil : form.base
        try show(.deleted, form, context)
    }

    /// Returns the version of the item that a write is based on. This is the version that this shell last showed. If
    /// the shell has not shown the item, the current version is fetched.
    private func base(_ id: Item.ID, _ context: Context) async throws -> Item {
        if let shown = try context.shownItems()[id] { return shown }
        let current = try await context.useCase(items).item(withID: id).value
        // If the write fails, `retry` compares the item with this version.
        try context.shownItems()[id] = current
        return current
    }

    /// Submits the form. If some fields are invalid, an interactive user is asked to enter those fields again.
    private func submit(_ form: ItemFormViewModel, _ context: Context) async throws {
        repeat {
            form.draft = draft(context)
            await form.submit()
        } while try await context.askAgain(for: fields, after: form.state.failure)
    }

    /// Shows the item that the form saved, or throws the form's error.
    private func show(_ write: ItemWriteView.Write, _ form: ItemFormViewModel, _ context: Context) throws {
        let item = try form.result()
        if write == .added { try context.shownItems()[item.id] = item }
        context.show(ItemWriteView(item: item, write: write, origin: try context.useCase(origin)))
    }

    /// Prevents `retry` from overwriting a change that the user has not seen. `retry` may run in another process.
    private var retryCheck: RetryCheck {
        RetryCheck { context in
            try? context.shownItems()[Item.ID(context[.item] ?? "")]?.version
        } allows: { context, failure in
            let id = Item.ID(context[.item] ?? "")
            do {
                let current = try await context.useCase(items).item(withID: id).value
                let hasChanged =
                    failure.checksum != current.version
                // The change may be the user's own edit, whose reply was lost. Such an edit is already saved, so `retry` is safe.
                let isAlreadySaved =
                    draft(context) != ItemDraft() && draft(context).applied(to: current.fields).fields == current.fields
                if hasChanged, !isAlreadySaved { throw AppError.conflict(.changedSinceFailure) }
                return true
            } catch AppError.notFound where context.invocation.command?.name == "items delete" {
                context.show(Sentence(text: "That item is gone.", json: ItemWriteView.json(ofDeleted: id)))
                return false
            }
        }
    }

    private func form(_ context: Context) throws -> ItemFormViewModel {
        try context.model { ItemFormViewModel(try context.useCase(items)) }
    }
}
