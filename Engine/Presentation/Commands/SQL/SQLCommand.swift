import Domain
package import EngineDomain
import Presentation
package import Terminal

package struct SQLCommand: CommandGroup {
    private let query: Parameter
    private let format = Parameter.option("--format", "table|csv")
    private let sql: Provider<any SQLUseCase>
    package let topic: String

    /// `topic` is the heading in help that it stands under.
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
                detail: "Each collection is a view. With no query, it lists them. Only SELECT is allowed. "
                    + "For what changed today, use WHERE date(updated_at, 'localtime') = date('now', 'localtime').",
                example: "sql 'SELECT count(*) FROM \(topic.lowercased())'", run: run)
        ]
    }

    private func run(_ context: Context) async throws {
        let useCase = try context.useCase(sql)
        guard let text = context[query] else { return context.show(ViewsView(views: useCase.views)) }
        let printer = AnswerPrinter(console: context.fullConsole, isJSON: context.has(.json))
        let isCSV = context[format] == "csv"
        if isCSV, context.has(.json) { throw context.invocation.misuse("Give --json or --format csv, not both.") }
        // These rows are not records, and `@1` must not mean a row of the table before them.
        for view in useCase.views { try? context.noteRows([], of: view.name) }
        let source = try await load { () async throws(AppError) in
            try await useCase.run(text, to: isCSV ? .csv : .rows(printer.print))
        }
        if !isCSV { printer.finish() }
        source.label.map(context.console.notice)
    }
}

private struct ViewsView: View {
    let views: [(name: String, columns: [String])]

    func lines(width: Int?) -> [Text] { labelled(views.map { ($0, $1.joined(separator: ", ")) }, width: width) }

    var json: JSON { ["views": JSON(views.map { ["name": JSON($0), "columns": JSON($1.map { JSON($0) })] })] }
}
