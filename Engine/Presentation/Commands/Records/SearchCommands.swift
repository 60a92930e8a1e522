package import EngineDomain
import StrataDomain
package import StrataTerminal

/// The commands of one collection. The protocol lets collections with different fields share an array.
package protocol CollectionCommands: CommandGroup {
    associatedtype Fields: RecordFields
    /// The five commands that every collection has.
    var standard: RecordCommands<Fields> { get }
}

extension CollectionCommands {
    package var schema: Schema { Fields.schema }

    fileprivate var selecting: [Parameter] { Parameter.selecting(schema, knowing: standard.names) }

    fileprivate func search(_ input: ListInput, _ context: Context) async throws {
        try await standard.list(input, context)
    }
}

extension RecordCommands: CollectionCommands {
    package var standard: RecordCommands { self }
}

/// `search`, `next` and `prev`, which work on any collection.
package struct SearchCommands: CommandGroup {
    /// Runs instead of the normal search when `search` has no text and the user is at a terminal.
    package typealias AsYouType = @MainActor (any CollectionCommands, Context) async throws -> Void

    private let searchAsYouType: AsYouType?
    private let collections: [any CollectionCommands]
    private let collection: Parameter

    /// The first collection is the one that is searched by default.
    package init(_ collections: [any CollectionCommands], asYouType: AsYouType? = nil) {
        searchAsYouType = asYouType
        self.collections = collections
        collection = .collection(among: collections.map { $0.schema })
    }

    package var topic: String { collections[0].topic }

    package var commands: [Command] {
        let live = searchAsYouType == nil ? "" : " With no text, the results follow your typing."
        return [
            Command(
                "search",
                [.searchText, .page, .perPage, .all, collection] + collections[0].selecting,
                "Find text in any text field or tag.",
                detail: "The match is literal, and ignores case." + live, example: "search green tea", run: search)
        ] + Command.paging(suggesting: "\(collections[0].schema.name.plural) list")
    }

    private func search(_ context: Context) async throws {
        let names = collections.map { $0.schema.name.plural }
        guard let index = names.firstIndex(of: context[collection] ?? names[0]) else {
            throw AppError.invalid("collection", .notOneOf(names))
        }
        guard context.has(.searchText) else {
            guard context.canAsk, let searchAsYouType else { throw context.invocation.misuse("TEXT is missing.") }
            return try await searchAsYouType(collections[index], context)
        }
        var input = try context.listInput()
        input.text = context.invocation.all(.searchText).joined(separator: " ")
        try await collections[index].search(input, context)
    }

}

extension Parameter {
    static let searchText = word("TEXT", required: false, repeats: true)
}
