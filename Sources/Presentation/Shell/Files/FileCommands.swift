import Domain

@MainActor
enum FileCommands {
    static func upload(_ context: Context) async throws(UserMessage) {
        let id = try context.itemID()
        let model = PictureViewModel(try context.app().pictures)
        await model.upload(
            fileAt: context["FILE"] ?? "", to: id, shown: context.memory.shown[id], text: context.itemInput)
        if case .conflict(.overtaken(_, let theirs)) = model.state.failure?.error { context.memory.shown[id] = theirs }
        context.show(try model.result())
        if case .uploaded(let item) = model.state.content { context.memory.shown[id] = item }
    }

    static func save(_ context: Context) async throws(UserMessage) {
        let id = try context.itemID()
        guard let path = path(context) else { throw context.invocation.misuse("A picture needs a file to go to.") }
        if try context.app().pictures.wouldReplace(path) { try await context.requireLeaveToReplace(path) }
        let model = PictureViewModel(try context.app().pictures)
        await model.save(pictureOf: id, to: path, context.policy)
        context.show(try model.result())
    }

    static func importItems(_ context: Context) async throws(UserMessage) {
        if path(context) == nil, context.terminal.canAsk {
            throw context.invocation.misuse("Name a file, or pipe one in.")
        }
        let model = ImportViewModel(try context.app().importing, context.policy)
        let options = ImportOptions(
            format: format(context), encoding: context["--encoding"], bareIDs: context["--ids"].flatMap(BareIDs.init),
            match: context["--match"].flatMap(NameMatch.init))
        await model.check(path(context), options)
        if !context.has("--dry-run") {
            await model.run(try await agreedPlan(of: model, context))
            context.memory.shown = [:]
        }
        if var failure = model.state.failure, model.state.content?.isUnfinished == true {
            // By the time of a retry the rows may all have been sent, and the same line would add them again.
            failure.resumption = ["sync"]
            failure.text = "The import is not finished. " + failure.text
            failure.advice = "The rest waits in the outbox. Run sync to go on; outbox shows any row that needs you."
            throw failure
        }
        context.show(ImportView(progress: try model.result(), isOffline: context.policy == .always))
    }

    /// Asks about everything in the plan that the user may not have meant.
    private static func agreedPlan(of model: ImportViewModel, _ context: Context) async throws(UserMessage)
        -> ImportPlan
    {
        var plan = try model.result().plan
        if let warning = plan.misspellingWarning {
            try await context.require(
                warning + " Import without them?",
                else: UserMessage(
                    warning + " Nothing was imported.", "Correct the header, or give --yes to leave them out."))
        }
        if let warning = plan.existingNamesWarning {
            context.invocation.set("--match", to: try await askHowToMatch(warning, context).rawValue)
            await model.check(plan, match: context["--match"].flatMap(NameMatch.init))
            plan = try model.result().plan
        }
        if plan.wouldAddAgain {
            try await context.require(
                "This file has been imported before. Add its \(plan.added.counting("row")) again?",
                else: UserMessage(
                    "This file has been imported before, so nothing was added.",
                    "Give --yes to add its rows a second time."))
        }
        return plan
    }

    /// `--yes` does not choose, since neither answer is a yes.
    private static func askHowToMatch(_ warning: String, _ context: Context) async throws(UserMessage) -> NameMatch {
        if context.canAsk {
            context.terminal.notice(warning)
            let input = await context.terminal.editLine(
                prompt: "Update those items, add the rows anyway, or cancel? [u/a/C] ")
            if case .line(let answer) = input {
                if ["u", "update"].contains(answer.trimmed.lowercased()) { return .name }
                if ["a", "add"].contains(answer.trimmed.lowercased()) { return .never }
            }
        }
        throw UserMessage(
            warning + " Nothing was imported.",
            "Give --match name to update those items, or --match none to add the rows anyway.")
    }

    static func exportItems(_ context: Context) async throws(UserMessage) {
        if let path = path(context) {
            let existing = try context.app().exporting.existingFile(at: path)
            if existing == .other || existing == .earlierExport && context.canAsk {
                try await context.requireLeaveToReplace(path)
            }
        }
        let model = ExportViewModel(try context.app().exporting)
        let chosen = format(context) ?? (path(context) == nil && context.has("--json") ? .json : nil)
        await model.export(to: path(context), format: chosen, context.policy)
        let view = ExportView(report: try model.result(), path: path(context) ?? "")
        if path(context) == nil { view.notices.forEach(context.terminal.notice) } else { context.show(view) }
    }

    /// Nil means a standard stream.
    private static func path(_ context: Context) -> String? { context["FILE"] == "-" ? nil : context["FILE"] }
    private static func format(_ context: Context) -> FileFormat? {
        context["--format"].flatMap(FileFormat.init(rawValue:))
    }
}
