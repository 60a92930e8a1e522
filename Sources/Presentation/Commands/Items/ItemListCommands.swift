package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The commands that list, search and show items. Each command saves the items that it shows in `ShownItems`, so that a
/// later write is based on the version that the user saw.
package struct ItemListCommands: CommandGroup {
    private static let sorts = ItemQuery.Sort.allCases.map(\.rawValue)

    private let text = Parameter.word("TEXT", repeats: true)
    private let category = Parameter.option("--category", "CATEGORY", summary: "List only the items in this category.")
    { _ in ItemRules.categories }
    private let tag = Parameter.option("--tag", "TAG", summary: "List only the items that have this tag.")
    private let sort = Parameter.option(
        "--sort", "FIELD", summary: "Sort by this field. Put - in front for descending order."
    ) { _ in sorts + sorts.map { "-" + $0 } }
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
                "items list", [.page, .perPage, category, tag, sort], "List items.",
                detail: "FIELD is one of: \(Self.sorts.joined(separator: ", ")).",
                example: "items list --sort -name", run: list),
            Command(
                "search", [text, .page, .perPage], "Find text in any text field or tag.",
                detail: "The match is literal, and ignores case.", example: "search green tea", run: list),
            Command(
                "items show", [.item], "Show one item.",
                detail: "ITEM is an id or, in the shell, a name or a row of the last table, such as @2.",
                example: "items show @1", run: show),
        ] + Command.paging(suggesting: "items list")
    }

    private func show(_ context: Context) async throws {
        let id = try await context.itemID(asking: items)
        let detail = try context.model { ItemDetailViewModel(try context.useCase(items)) }
        try await context.read(detail) {
            await detail.show(id)
        } display: { snapshot in
            context.show(ItemView(item: snapshot.value, origin: try context.useCase(origin)))
            try context.shownItems()[id] = snapshot.value
        }
    }

    /// Builds a query from the command's options, and shows the requested page.
    private func list(_ context: Context) async throws {
        var query = ItemQuery(category: context[category]?.lowercased(), tag: context[tag])
        var number = 1
        if context.has(text) { query.text = context.invocation.all(text).joined(separator: " ") }
        try validate { form in
            number = form.number(context[.page], "page", in: ItemQuery.pageNumbers) ?? number
            query.pageSize = form.number(context[.perPage], "per-page", in: ItemQuery.pageSizes) ?? query.pageSize
            guard let typed = context[sort] else { return }
            let order = ItemQuery.Sort(rawValue: String(typed.trimmingPrefix("-")))
            form.require(order != nil, "sort", else: .notOneOf(Self.sorts))
            query.sort = order ?? query.sort
            query.isDescending = typed.hasPrefix("-")
        }
        try await show(page: number, of: query, context)
    }

    private func show(page number: Int, of query: ItemQuery, _ context: Context) async throws {
        let list = try context.model { ItemListViewModel(try context.useCase(items)) }
        try await context.read(list) {
            await list.show(query, page: number)
        } display: { snapshot in
            let page = snapshot.value
            context.show(
                ItemListView(
                    page: page, query: query, isStale: snapshot.isStale, mode: context.shell.mode,
                    origin: try context.useCase(origin)))
            try context.shownItems().remember(page.items, withEveryField: context.has(.json))
            try context.saveRows(page.items.map(\.id.text), of: "items")
            try context.savePage(number, hasMore: page.hasMore) { try await show(page: $0, of: query, $1) }
        }
    }
}
