package import Domain
import Presentation

/// `import` and `export`.
package struct FileCommands: CommandGroup {
    private let file = Parameter.word("FILE", required: false)
    private let dryRun = Parameter.option("--dry-run")
    private let format = Parameter.option("--format", "csv|tsv|json|jsonl")
    private let encoding = Parameter.option("--encoding", "NAME")
    private let ids = Parameter.option("--ids", "match|ignore")
    private let match = Parameter.option("--match", "name|none")
    private let collection: Parameter
    private let importing: Provider<any ImportUseCase>
    private let exporting: Provider<any ExportUseCase>

    package init(
        importing: @escaping Provider<any ImportUseCase>, exporting: @escaping Provider<any ExportUseCase>,
        schemas: [Schema]
    ) {
        self.importing = importing
        self.exporting = exporting
        collection = .collection(among: schemas)
    }

    package let topic = "Files"

    package var commands: [Command] {
        [
            Command(
                "import", [file, dryRun, format, encoding, ids, match, collection],
                "Add and edit items, or another collection, from a file.",
                detail: "With - or no file it reads standard input. If any row is bad, nothing is written. "
                    + "Where a row has a record's name, --match name updates that record, and --match none adds the row.",
                example: "import items.csv --dry-run", run: importFile),
            Command(
                "export", [file, format, collection], "Write every item, or another collection, to a file.",
                detail:
                    "With - or no file it writes to standard output. The format follows the file's ending, else csv.",
                example: "export items.csv", run: exportFile),
        ]
    }

    private func importFile(_ context: Context) async throws {
        if path(context) == nil, context.console.canAsk {
            throw context.invocation.misuse("Name a file, or pipe one in.")
        }
        let useCase = try context.useCase(importing)
        let options = ImportOptions(
            collection: context[collection], format: context[format].flatMap(FileFormat.init),
            encoding: context[encoding],
            bareIDs: context[ids].flatMap(ImportOptions.BareIDs.init),
            match: context[match].flatMap(ImportOptions.NameMatch.init))
        let checked = try await load { () async throws(AppError) in try await useCase.plan(path(context), options) }
        guard !context.has(dryRun) else { return context.show(ImportView(plan: checked)) }

        let plan = try await agreed(checked, useCase, context)
        try context.shown().forget()
        do {
            let written = try await load { () async throws(AppError) in try await useCase.run(plan) }
            context.show(ImportView(plan: plan, written: written.count, isQueued: written.isQueued))
        } catch {
            var failure = Failure(error)
            guard (try? useCase.isUnfinished(plan)) == true else { throw failure }
            // By the time of a retry the rows may all have been sent, and the same line would add them again.
            failure.resumption = ["sync"]
            failure.text = "The import is not finished. " + failure.text
            failure.advice = "The rest waits in the outbox. Run sync to go on; outbox shows any row that needs you."
            throw failure
        }
    }

    /// Asks about everything in the plan that the user may not have meant.
    private func agreed(_ checked: ImportPlan, _ useCase: any ImportUseCase, _ context: Context) async throws
        -> ImportPlan
    {
        var plan = checked
        if let warning = plan.misspellingWarning {
            try await context.require(
                warning + " Import without them?",
                else: Failure(
                    warning + " Nothing was imported.", "Correct the header, or give --yes to leave them out."))
        }
        if let warning = plan.existingNamesWarning {
            let choice = try await askHowToMatch(warning, context)
            context.invocation[match] = choice.rawValue
            plan = try useCase.plan(plan, match: choice)
        }
        if plan.wouldAddAgain {
            try await context.require(
                "This file has been imported before. Add its \(plan.added.counting("row")) again?",
                else: Failure(
                    "This file has been imported before, so nothing was added.",
                    "Give --yes to add its rows a second time."))
        }
        return plan
    }

    /// `--yes` does not choose, since neither answer is a yes.
    private func askHowToMatch(_ warning: String, _ context: Context) async throws -> ImportOptions.NameMatch {
        if context.canAsk {
            context.console.notice(warning)
            if case .line(let answer) = await context.console.ask(
                "Update those, add the rows anyway, or cancel? [u/a/C] ", offering: "")
            {
                if ["u", "update"].contains(answer.trimmed.lowercased()) { return .name }
                if ["a", "add"].contains(answer.trimmed.lowercased()) { return .never }
            }
        }
        throw Failure(
            warning + " Nothing was imported.",
            "Give --match name to update those, or --match none to add the rows anyway.")
    }

    private func exportFile(_ context: Context) async throws {
        let useCase = try context.useCase(exporting)
        let path = path(context)
        if let path {
            let existing = try useCase.existingFile(at: path, for: context[collection])
            if existing == .other || existing == .earlierExport && context.canAsk {
                try await context.requireConsentToReplace(path)
            }
        }
        let format = context[format].flatMap(FileFormat.init) ?? (path == nil && context.has(.json) ? .json : nil)
        let report = try await load { () async throws(AppError) in
            try await useCase.export(context[collection], to: path, format: format)
        }
        let view = ExportView(report: report, path: path ?? "")
        if path == nil { view.notices.forEach(context.console.notice) } else { context.show(view) }
    }

    /// Nil means a standard stream.
    private func path(_ context: Context) -> String? { context[file] == "-" ? nil : context[file] }
}
