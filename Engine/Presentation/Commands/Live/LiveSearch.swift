import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

extension SearchCommands {
    /// Pass this as the `asYouType` argument of `SearchCommands.init`.
    package static func liveSearch(in collection: any CollectionCommands, _ context: Context) async throws {
        try await collection.searchLive(context)
    }
}

extension CollectionCommands {
    fileprivate func searchLive(_ context: Context) async throws { try await LiveSearch(standard, context).run() }
}

/// Implements `search` without a text. It passes what the user types to a list view model, and draws the results below
/// the prompt.
@MainActor
private final class LiveSearch<Fields: RecordFields> {
    private let commands: RecordCommands<Fields>
    private let context: Context
    private let list: RecordListViewModel<Fields>
    private var selection = 0
    private var lines: [Text] {
        SearchView(state: list.state, selection: selection).lines(width: context.console.width.map { $0 - 1 })
    }

    init(_ commands: RecordCommands<Fields>, _ context: Context) throws {
        self.commands = commands
        self.context = context
        list = RecordListViewModel(try context.useCase(commands.records))
    }

    func run() async throws {
        let (keys, keyboard) = AsyncStream.makeStream(of: Key.self)
        let typing = Task { for await key in keys { take(key) } }
        let drawing = Task { await follow({ lines }, context.fullConsole.setChoices) }
        let input = await context.fullConsole.ask(Text("search", .cyan) + "› ", above: lines) { keyboard.yield($0) }
        drawing.cancel()
        keyboard.finish()
        await typing.value
        // The results are no longer on the screen, so clear the row numbers: a row number must never refer to a record
        // that the user cannot see.
        if list.state.content != nil { try context.noteTable(of: [], in: Fields.collection) }
        guard case .line(let text) = input, !text.isEmpty else { return list.clear() }

        // The user may press Enter before the results arrive. Wait for them, so that a result of an older search is not
        // opened.
        await list.finishSearch()
        context.invocation[.searchText] = text
        if Task.isCancelled { throw AppError.cancelled }
        if let failure = list.state.failure, !failure.error.isOutage || list.records.isEmpty { throw failure }
        guard let chosen = list.records.dropFirst(selection).first else {
            return context.console.notice("No \(Fields.collection.plural).")
        }
        try context.noteTable(of: [chosen.erased], in: Fields.collection)
        try await commands.show(chosen.id, context)
    }

    private func take(_ key: Key) {
        switch key {
        case .edited(let text):
            selection = 0
            if text.isEmpty {
                list.clear()
            } else {
                list.search(text, pageSize: max(1, min(8, context.fullConsole.height - 3)))
            }
        case .moved(let rows):
            selection = max(0, min(selection + rows, list.records.count - 1))
            context.fullConsole.setChoices(lines)
        }
    }
}
