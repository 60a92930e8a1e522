package import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// `import`, which adds and edits records from a file.
package struct ImportCommand: CommandGroup {
    private let encoding = Parameter.option(
        "--encoding", "NAME", summary: "The encoding of the file, if it is not UTF-8.")
    private let ids = Parameter.option(
        "--ids", "match|ignore", summary: "What to do with ids that are not from an export.")
    private let skipBad = Parameter.option("--skip-bad", summary: "Skip invalid rows, and import the others.")
    private let round = Parameter.option("--round", summary: "Round prices to cents.")
    private let overwrite = Parameter.option(
        "--overwrite", summary: "Restore an export over later edits and deletions.")
    private let map, set, match, collection: Parameter
    private let importing: Provider<any ImportUseCase>
    private let schemas: [Schema]

    package init(
        importing: @escaping Provider<any ImportUseCase>,
        schemas: [Schema]
    ) {
        self.importing = importing
        self.schemas = schemas

        let fields = schemas[0].fields.map(\.name)
        map = .option(
            "--map", "FIELD=COLUMN", repeats: true, summary: "Read this field from the column with this heading."
        ) { _ in fields.map { $0 + "=" } }
        set = .option(
            "--set", "FIELD=VALUE", repeats: true, summary: "Give every row this value.", suggesting: map.suggestions)
        match = .option(
            "--match", "FIELD", summary: "Update the record with the same value in this field. With none, always add."
        ) { _ in fields + ["none"] }
        collection = .collection(among: schemas)
    }

    package let topic = "Files"

    package var commands: [Command] {
        let first = schemas[0].editableFields[0].name
        return
            [
                Command(
                    "import",
                    [
                        .file, .dryRun, map, set, match, skipBad, round, overwrite, ids, .fileFormat, encoding,
                        collection,
                    ],
                    "Add and edit \(schemas[0].name.plural), or another collection, from a file.",
                    detail:
                        "With - or no file, it reads standard input. If any row is invalid, nothing is written.",
                    example: "import \(schemas[0].name.plural).csv --map \(first)=Heading --dry-run", run: importFile)
            ]
    }

    package func amend(_ failure: inout Failure, _ context: Context) { failure.useOptionNames() }

    private func importFile(_ context: Context) async throws {
        if context.filePath == nil, context.console.canAsk {
            throw context.invocation.misuse("Name a file, or pipe one in.")
        }
        let useCase = try context.useCase(importing)
        let checked = try await plan(useCase, context)
        if context.has(.dryRun) {
            context.console.notice(ImportView(plan: checked).skippedLines(forPerson: context.canAsk))
            return context.show(ImportView(plan: checked, titles: context.titles))
        }
        let plan = try await agreed(checked, useCase, context)
        try context.shown().forget()
        let result = try await context.runJob { () async throws(AppError) in try await useCase.run(plan) }
        let view = ImportView(plan: plan, result: result)
        context.console.notice(view.skippedLines(forPerson: context.canAsk))
        try result.requireFinished("import")
        context.show(view)
    }

    /// Plans the import. In a terminal, it asks the user for each required column that the file seems to lack.
    private func plan(_ useCase: any ImportUseCase, _ context: Context) async throws -> ImportPlan {
        while true {
            let options = try options(context)
            do {
                return try await load { () async throws(AppError) in try await useCase.plan(context.filePath, options) }
            } catch {
                var failure = advising(Failure(error), context)
                guard let path = context.filePath, case .invalidInput(let errors) = failure.error,
                    errors.contains(where: {
                        [.missingColumn, .noHeader, .otherCollection].contains($0.reason.fileFault)
                    }),
                    let columns = try? useCase.columns(of: path, options), !columns.samples.isEmpty
                else { throw failure }
                let headings = columns.samples.map(\.heading)
                let other = otherCollection(having: headings, context)
                failure.advice =
                    "Its headings are: \(headings.prefix(30).joined(separator: ", ")). "
                    + (other.map { "To import \($0), give --collection \($0)." } ?? failure.advice)
                guard context.canAsk, other == nil, !columns.missing.isEmpty, headings.count > 1 else { throw failure }
                let rows = columns.samples.enumerated().map {
                    [Text("\($0 + 1)", .cyan), Text($1.heading), Text($1.value, .dim)]
                }
                let layout = [
                    Table.Column(heading: "", isRightAligned: true), .init(heading: "COLUMN"),
                    .init(heading: "SAMPLE", narrowest: 10),
                ]
                context.console.notice(Table(columns: layout, rows: rows).lines(width: context.console.width))
                for field in columns.missing {
                    guard let heading = try await askForColumn(field, among: columns.samples.map(\.heading), context)
                    else { throw error }
                    context.invocation.arguments.append((map, "\(field)=\(heading)"))
                }
            }
        }
    }

    /// Guesses another collection that the file is for, from the file's name or its headings. Nil if `--collection` is
    /// given.
    private func otherCollection(having headings: [String], _ context: Context) -> String? {
        let name = context.filePath?.split(separator: "/").last?.lowercased() ?? ""
        return context.has(collection)
            ? nil
            : schemas.dropFirst().first { schema in
                let required = schema.fields.filter(\.isRequired)
                return name.hasPrefix(schema.name.plural)
                    || required.count > 1
                        && required.allSatisfy { field in headings.contains { $0.isHeading(field.name) } }
            }?.name.plural
    }

    /// Adds advice that names the options with which the import would succeed.
    private func advising(_ failure: Failure, _ context: Context) -> Failure {
        var failure = failure
        switch failure.error {
        case .addOn where !context.has(overwrite):
            guard case .importedRows = failure.error?.engineError else { break }
            failure.advice = "Export it afresh, or give --overwrite to put the file's rows back."
        case .invalidInput(let errors) where errors.contains { $0.row != nil } && !context.has(skipBad):
            let rounding = errors.contains { $0.reason.cause == .tooManyDecimals } ? " --round to round prices," : ""
            let answers = context.invocation.all(map).flatMap { [map.name, $0] }
            failure.advice =
                "Correct it, or give\(rounding) --set FIELD=VALUE to replace a column, or --skip-bad to leave out those rows."
                + (answers.isEmpty ? "" : " The columns were: \(answers.quoted)")
        default: break
        }
        return failure
    }

    /// Returns nil if the user gives an empty answer.
    private func askForColumn(_ field: String, among headings: [String], _ context: Context) async throws -> String? {
        while true {
            let answer = try await context.answer(to: "Which column has the \(field)? Give its number or heading: ")
                .trimmed
            if answer.isEmpty { return nil }
            if let number = Int(answer), headings.indices.contains(number - 1) { return headings[number - 1] }
            if let heading = headings.first(where: { $0.isHeading(answer, among: headings) }) { return heading }
        }
    }

    private func options(_ context: Context) throws -> ImportOptions {
        func pairs(_ option: Parameter) throws -> [String: String] {
            try context.invocation.all(option).reduce(into: [:]) { pairs, text in
                let name = String(text.prefix { $0 != "=" })
                guard name != text else {
                    throw context.invocation.misuse("\(option.name) takes \(option.placeholder ?? "").")
                }
                guard pairs.updateValue(String(text.dropFirst(name.count + 1)), forKey: name) == nil else {
                    throw context.invocation.misuse("\(option.name) names \(name) twice.")
                }
            }
        }
        var options = ImportOptions(
            collection: context[collection], format: context[.fileFormat].flatMap(FileFormat.init),
            encoding: context[encoding],
            bareIDs: context[ids].flatMap(ImportOptions.BareIDs.init),
            match: context[match].map { $0 == "none" ? .never : .field($0) })
        options.headings = try pairs(map)
        options.fixed = try pairs(set)
        options.skipsBadRows = context.has(skipBad)
        options.rounds = context.has(round)
        options.overwrites = context.has(overwrite)
        for field in context.schema(among: schemas).fields {
            options.fixed[field.name] = try options.fixed[field.name].map {
                try context.replacingRows(in: $0, of: field)
            }
        }
        return options
    }

    /// Asks the user to confirm each part of the plan that may be unintended.
    private func agreed(_ checked: ImportPlan, _ useCase: any ImportUseCase, _ context: Context) async throws
        -> ImportPlan
    {
        var plan = checked
        if let warning = plan.misspellingWarning {
            try await context.require(
                warning + " Import without them?",
                else: Failure(
                    warning + " Nothing was imported.",
                    "Correct the header, name a column with --map FIELD=COLUMN, or give --yes to leave them out."))
        }
        if let warning = plan.existingNamesWarning {
            let choice = try await askHowToMatch(warning, context)
            context.invocation[match] = choice == .never ? "none" : "name"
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

    /// `--yes` does not answer this question, because it is a choice between updating and adding, not a confirmation.
    private func askHowToMatch(_ warning: String, _ context: Context) async throws -> ImportOptions.Match {
        if context.canAsk {
            context.console.notice(warning)
            if case .line(let answer) = await context.console.ask(
                "Update those, add the rows anyway, or cancel? [u/a/C] ", offering: "")
            {
                if ["u", "update"].contains(answer.trimmed.lowercased()) { return .field("name") }
                if ["a", "add"].contains(answer.trimmed.lowercased()) { return .never }
            }
        }
        throw Failure(
            warning + " Nothing was imported.",
            "Give --match name to update those, or --match none to add the rows anyway.")
    }
}
