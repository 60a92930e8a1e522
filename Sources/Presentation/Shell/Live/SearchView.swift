import Domain

/// The lines below the prompt while the user types a search.
struct SearchView {
    let state: LoadState<Snapshot<Listing>>
    let selection: Int

    func lines(width: Int?) -> [Text] {
        let items = state.content?.value.page.elements ?? []
        let rows = items.enumerated().map { index, item in
            [
                Text(index == selection ? "›" : " ", .cyan),
                Text(item.fields.name, index == selection ? .selected : .plain),
                Text(item.fields[.price]), Text(item.fields.category, .dim),
            ]
        }
        let columns: [Table.Column] = [
            .init(heading: ""), .init(heading: "", narrowest: 20), .init(heading: "", isRightAligned: true),
            .init(heading: ""),
        ]
        return Table(columns: columns, rows: rows).lines(width: width).dropFirst() + [hint.truncated(to: width)]
    }

    private var hint: Text {
        let found = (state.content?.value.page.totalCount ?? 0).counting("result")
        let source = state.content?.source.label.map { " · " + $0 } ?? ""
        switch state {
        case .idle: return Text("Type to search · ↑ ↓ choose · Enter opens · Ctrl-C leaves", .dim)
        case .loading: return Text("Searching…", .dim)
        case .loaded: return Text(found + source, .dim)
        case .failed(let message, _): return Text(message.text, .red) + Text(source, .dim)
        }
    }
}
