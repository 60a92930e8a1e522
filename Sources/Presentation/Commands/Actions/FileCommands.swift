import Domain

@MainActor
enum FileCommands {
    static func upload(_ context: Context) async throws(UserMessage) {
        let id = try context.itemID()
        let model = PictureViewModel(try context.app().pictures)
        await model.upload(fileAt: context["FILE"] ?? "", to: id, text: context.itemInput)
        context.show(try model.result())
        if case .uploaded(let item) = model.state.content { context.memory.shown[id] = item }
    }

    static func save(_ context: Context) async throws(UserMessage) {
        let id = try context.itemID()
        guard let path = path(context) else { throw context.invocation.misuse("A picture needs a file to go to.") }
        let model = PictureViewModel(try context.app().pictures)
        await model.save(pictureOf: id, to: path, context.policy)
        context.show(try model.result())
    }

    static func importItems(_ context: Context) async throws(UserMessage) {
        if path(context) == nil, context.terminal.canAsk {
            throw context.invocation.misuse("Name a file, or pipe one in.")
        }
        let model = ImportViewModel(try context.app().importing, context.policy)
        await model.check(
            path(context), format: format(context), encoding: context["--encoding"],
            bareIDs: context["--ids"].flatMap(BareIDs.init))
        let plan = try model.result().plan
        if !context.has("--dry-run") {
            if plan.wouldAddAgain,
                await !context.confirm(
                    "This file has been imported before. Add its \(plan.added.counting("row")) again?")
            {
                throw UserMessage(
                    "This file has been imported before, so nothing was added.",
                    "Give --yes to add its rows a second time.")
            }
            await model.run(plan)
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

    static func exportItems(_ context: Context) async throws(UserMessage) {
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
