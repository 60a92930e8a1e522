import EngineDomain
import StrataDomain
import StrataTerminal

extension RecordCommands {
    /// Prints each record as it is read.
    func printWholeList(_ input: ListInput, columns: [ListColumn]?, _ context: Context) async throws {
        let useCase = try context.useCase(records)
        let (query, snapshot) = try await load { () async throws(AppError) in
            let query = try input.validated(for: Fields.schema).query
            return (query, try await useCase.stream(of: query))
        }
        let view = ListView(
            schema: Fields.schema, query: query, number: 1, page: .counting(0), isStale: snapshot.isStale,
            mode: .oneShot,
            marks: try marks(context.connection), chosen: columns)
        try context.show(snapshot.value, as: view)
        context.showSource(of: snapshot)
    }
}

extension Page {
    /// An empty page with only a total count, for a view whose records are streamed and not kept.
    fileprivate static func counting(_ count: Int) -> Page { Page([], number: 1, size: .max, totalCount: count) }
}

extension Context {
    fileprivate func show(_ records: RecordStream, as emptyView: ListView) throws {
        var view = emptyView
        if has(.json) {
            try JSON.write(list: view.schema.name.plural, to: fullConsole.output(partOfJSON:)) { write in
                var count = 0
                try records.forEachRecord {
                    write(view.json(of: $0))
                    count += 1
                }
                view.page = .counting(count)
                return view.counts
            }
        } else {
            let (count, marks) = try printTable(of: records, columns: view.columns)
            view.page = .counting(count)
            console.output(Text.wrapping(view.footer(for: marks), to: console.width, .dim))
        }
        view.notices.forEach(console.notice)
    }

    /// Reads the records twice: first to measure the columns, and then to print the rows.
    private func printTable(of records: RecordStream, columns: [ListColumn]) throws -> (
        count: Int, marks: Set<UnsentMark>
    ) {
        let table = Table(columns: columns.map(\.layout))
        var natural = table.heading.map(\.width)
        try records.forEachRecord { natural = zip(natural, columns.cells(of: $0)).map { max($0, $1.width) } }
        let limit = console.width
        let widths = table.fit(natural, into: limit)

        var lines = [table.line(of: table.heading, widths: widths, limit: limit)]
        var count = 0
        var marks: Set<UnsentMark> = []
        try records.forEachRecord { record in
            lines.append(table.line(of: columns.cells(of: record), widths: widths, limit: limit))
            count += 1
            if let mark = record.unsentMark { marks.insert(mark) }
            guard lines.count == 500 else { return }
            console.output(lines)
            lines = []
        }
        if count > 0 { console.output(lines) }
        return (count, marks)
    }
}
