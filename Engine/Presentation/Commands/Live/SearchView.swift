import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
import StrataTerminal

/// The lines below the prompt while the user types a search.
struct SearchView<Fields: RecordFields> {
    let state: LoadState<Snapshot<Listing<Fields>>>
    let selection: Int

    func lines(width: Int?) -> [Text] {
        let fields = Fields.schema.tableFields.prefix(3)
        let rows = (state.content?.value.page.elements ?? []).enumerated().map { index, record in
            var cells = fields.map(record.erased.cell)
            if index == selection, !cells.isEmpty { cells[0] = Text(cells[0].plain, .selected) }
            return [Text(index == selection ? "›" : " ", .cyan)] + cells
        }
        let columns = fields.map(\.column).map {
            Table.Column(heading: "", narrowest: $0.narrowest, isRightAligned: $0.isRightAligned)
        }
        return Table(columns: [Table.Column(heading: "")] + columns, rows: rows).lines(width: width).dropFirst() + [
            hint.truncated(to: width)
        ]
    }

    private var hint: Text {
        let found = (state.content?.value.page.totalCount ?? 0).counting("result")
        let source = state.content?.source.label.map { " · " + $0 } ?? ""
        switch state {
        case .idle: return Text("Type to search · ↑ ↓ choose · Enter opens · Esc leaves", .dim)
        case .loading: return Text("Searching…", .dim)
        case .loaded: return Text(found + source, .dim)
        case .failed(let message, _): return Text(message.text, .red) + Text(source, .dim)
        }
    }
}
