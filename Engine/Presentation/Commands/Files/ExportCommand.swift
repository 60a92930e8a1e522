package import EngineDomain
import StrataPresentation
package import StrataTerminal

/// `export`, which writes a collection to a file.
package struct ExportCommand: CommandGroup {
    private let collection: Parameter
    private let exporting: Provider<any ExportUseCase>
    private let schemas: [Schema]

    package init(exporting: @escaping Provider<any ExportUseCase>, schemas: [Schema]) {
        self.exporting = exporting
        self.schemas = schemas
        collection = .collection(among: schemas)
    }

    package let topic = "Files"

    package var commands: [Command] {
        [
            Command(
                "export", [.file, .fileFormat, collection] + Parameter.selecting(schemas[0]),
                "Write \(schemas[0].name.plural), or another collection, to a file, as for a backup.",
                detail:
                    "With - or no file it writes to standard output. The format follows the file's ending, else csv. "
                    + "Excel needs --format excel for accents. import --overwrite restores the file.",
                example: "export \(schemas[0].name.plural).csv", run: exportFile)
        ]
    }

    package func amend(_ failure: inout Failure, _ context: Context) { failure.useOptionNames() }

    private func exportFile(_ context: Context) async throws {
        let useCase = try context.useCase(exporting)
        let path = context.filePath
        let selection = ExportSelection(
            conditions: try context.conditions(on: context.schema(among: schemas)), columns: context.columnNames)
        if let path {
            let existing = try useCase.existingFile(at: path, for: context[collection], selection: selection)
            if existing == .other || existing == .earlierExport && context.canAsk {
                try await context.requireConsentToReplace(path)
            }
        }
        let format = context[.fileFormat].flatMap(FileFormat.init) ?? (path == nil && context.has(.json) ? .json : nil)

        let report = try await load { () async throws(AppError) in
            try await useCase.export(context[collection], to: path, format: format, selection: selection)
        }
        let view = ExportView(report: report, path: path ?? "")
        if path == nil { view.notices.forEach(context.console.notice) } else { context.show(view) }
    }

}
