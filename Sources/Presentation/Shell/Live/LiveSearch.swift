import Domain
import Observation

/// `search` with no text: binds the line that is being typed to a `SearchViewModel`, and draws its state below.
@MainActor
final class LiveSearch {
    private enum Key {
        case text(String)
        case move(Int)
    }

    private let context: Context
    private let model: SearchViewModel
    private var selection = 0
    private var isOpen = true
    private var results: [Item] { model.state.content?.value.page.elements ?? [] }
    private var lines: [Text] {
        SearchView(state: model.state, selection: selection).lines(width: context.terminal.width.map { $0 - 1 })
    }

    init(_ context: Context) throws(UserMessage) {
        self.context = context
        model = SearchViewModel(try context.app().browse, context.policy)
    }

    func run() async throws(UserMessage) {
        let (keys, keyboard) = AsyncStream.makeStream(of: Key.self)
        let following = Task { for await key in keys { take(key) } }
        draw()
        let hooks = LineEditor.Hooks(edited: { keyboard.yield(.text($0)) }, moved: { keyboard.yield(.move($0)) })
        let input = await context.terminal.editLine(prompt: Text("search", .cyan) + "› ", below: lines, hooks: hooks)
        isOpen = false
        keyboard.finish()
        await following.value
        // The results have left the screen, and a row number must never mean something that the user cannot see.
        if model.state.content != nil { context.memory.noteTable(of: []) }
        guard case .line(let text) = input, !text.isEmpty else { return model.type("") }

        // Enter may come before the results do, and must not open one of an older search.
        await model.finish()
        context.invocation.set("TEXT", to: text)
        if let failure = model.state.failure, failure.error?.isOutage != true || results.isEmpty { throw failure }
        context.memory.noteTable(of: results.dropFirst(selection).prefix(1).map { $0 })
        guard results.indices.contains(selection) else { return context.terminal.notice("No items.") }
        try await ItemCommands.show(results[selection].id, context)
    }

    private func take(_ key: Key) {
        switch key {
        case .text(let text):
            selection = 0
            model.type(text, limit: max(1, min(8, context.terminal.height - 3)))
        case .move(let rows):
            selection = max(0, min(selection + rows, results.count - 1))
            context.terminal.redraw { [lines] in $0.below = lines }
        }
    }

    private func draw() {
        guard isOpen else { return }
        let lines = withObservationTracking {
            self.lines
        } onChange: {
            Task { @MainActor in self.draw() }
        }
        context.terminal.redraw { $0.below = lines }
    }
}
