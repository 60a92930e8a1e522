package import EngineDomain
import StrataDomain
import StrataPresentation
package import StrataTerminal

package struct SQLCommand: CommandGroup {
    private let query: Parameter
    private let format = Parameter.option(
        "--format", "table|csv|excel", summary: "How to print the rows. Excel needs excel for accents.")
    private let sql: Provider<any SQLUseCase>
    package let topic: String

    /// `topic` is the heading under which help lists the command.
    package init(topic: String, sql: @escaping Provider<any SQLUseCase>) {
        self.topic = topic
        self.sql = sql
        query = .word("QUERY", required: false) { context in
            let views = (try? sql(context.connection).views) ?? []
            let typed = context.typedValue
            let start = String(
                typed.dropLast(typed.reversed().prefix { $0.isLetter || $0.isNumber || $0 == "_" }.count))
            let wantsView = ["from", "join"].contains(start.split(separator: " ").last?.lowercased() ?? "from")
            return (wantsView ? views.map(\.name) : views.flatMap(\.columns)).map { start + $0 + " " }
        }
    }

    package var commands: [Command] {
        [
            Command(
                "sql", [query, format], "Ask the stored copy a question in SQL.",
                detail:
                    "Each collection is a view. With no query here or on standard input, it lists the views. Only SELECT is allowed. "
                    + "For what changed today, use WHERE date(updated_at, 'localtime') = date('now', 'localtime').",
                example: "sql 'SELECT count(*) FROM \(topic.lowercased())'", run: run)
        ]
    }

    private func run(_ context: Context) async throws {
        let useCase = try context.useCase(sql)
        guard let text = try await queryText(context) else { return context.show(ViewsView(views: useCase.views)) }
        let printer = AnswerPrinter(console: context.fullConsole, isJSON: context.has(.json))
        let csv = ["csv": SQLOutput.csv, "excel": .excel][context[format] ?? ""]
        if csv != nil, context.has(.json) { throw context.invocation.misuse("Give --json or --format, not both.") }
        // Clear the row numbers: a query's rows are not records, and `@1` must not refer to a row of an earlier table.
        for view in useCase.views { try? context.saveRows([], of: view.name) }
        let report = try await load { () async throws(AppError) in
            try await useCase.run(text, to: csv ?? .rows(printer.print))
        }
        if csv == nil { printer.finish() }
        report.source.label.map(context.console.notice)
        guard report.unsent > 0 else { return }
        context.console.notice(
            "The answer includes \(report.unsent.counting("unsent write")), so it may differ from the server's. "
                + "An add that may have been saved can count twice. See outbox.")
    }

    /// Only a one-shot command reads the query from standard input. In the shell and in a script, standard input has
    /// the commands.
    private func queryText(_ context: Context) async throws -> String? {
        guard !context.has(query), context.shell.mode == .oneShot, !context.fullConsole.readsFromTerminal else {
            return context[query]
        }
        var text = ""
        while true {
            switch await context.console.readLine() {
            case .line(let line) where text.utf8.count < 1 << 20: text += line + "\n"
            case .line, .tooLong: throw AppError.invalid("sql", .tooLarge(bytes: 1 << 20))
            case .interrupted: throw AppError.cancelled
            case .ended: return text.trimmed.isEmpty ? nil : String(text.trimmingPrefix("\u{FEFF}"))
            }
        }
    }
}

private struct ViewsView: View {
    let views: [(name: String, columns: [String])]

    func lines(width: Int?) -> [Text] { labelled(views.map { ($0, $1.joined(separator: ", ")) }, width: width) }

    var json: JSON { ["views": JSON(views.map { ["name": JSON($0), "columns": JSON($1.map { JSON($0) })] })] }
}
