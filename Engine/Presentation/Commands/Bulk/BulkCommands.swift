package import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// Extends `edit` and `delete` to work on many records, and lets `edit` raise or lower a value.
@MainActor
package struct BulkCommands<Fields: RecordFields> {
    private let bulk: Provider<any BulkUseCase>
    private let standard: RecordCommands<Fields>
    private let single: Command
    /// Each adjustable field, with its `+=` and `-=` parameters.
    private let steps: [(field: FieldInfo, add: Parameter, subtract: Parameter)]

    /// The values that a command such as `orders ship` always sets. Nil for `edit` and `delete`.
    private let fixed: RecordInput?
    private var isEdit: Bool { single.words.last == "edit" }
    private var isDelete: Bool { !isEdit && fixed == nil }

    /// Returns the closure to assign to `RecordCommands.extendingWrites`.
    package static func extending(with bulk: @escaping Provider<any BulkUseCase>) -> RecordCommands<Fields>.Extending {
        { single, standard, fixed in BulkCommands(bulk: bulk, standard: standard, single: single, fixed: fixed).command
        }
    }

    private init(
        bulk: @escaping Provider<any BulkUseCase>, standard: RecordCommands<Fields>, single: Command,
        fixed: RecordInput?
    ) {
        self.fixed = fixed
        self.bulk = bulk
        self.standard = standard
        self.single = single
        steps = zip(Fields.schema.editableFields, standard.fields).filter { $0.0.isAdjustable }.map { field, own in
            let placeholder = own.placeholder ?? ""
            return (
                field, .field(field.name + "+", placeholder, suggesting: own.suggestions),
                .field(field.name + "-", placeholder, suggesting: own.suggestions)
            )
        }
    }

    private var command: Command {
        // `edit` takes only one record argument. Otherwise a mistyped field would be read as another record.
        let id = Parameter.word(
            standard.id.name, required: false, repeats: !isEdit, suggesting: standard.id.suggestions)
        let adjusting = isEdit ? steps.flatMap { [$0.add, $0.subtract] } : []
        let choosing = Parameter.selecting(Fields.schema, knowing: standard.names).filter { $0 == .conditions }
        let many =
            " For many, give --where as for list, \(isEdit ? "" : "several ids, ")or rows such as @1-5 or @1,3. "
            + "It then shows what it will do, and asks first."
        let adjust = isEdit && !steps.isEmpty ? " += and -= take an amount, a share such as 10%, or tags." : ""
        let price = isEdit ? steps.first { $0.field.kind == .price } : nil
        return Command(
            single.name, [id] + single.parameters.dropFirst() + adjusting + choosing + [.dryRun],
            single.summary.dropLast() + ", or many.", detail: single.detail + adjust + many,
            example: price.map { "\(single.name) --where '\($0.field.name)<20' \($0.field.name)+=10%" }
                ?? single.example,
            retryCheck: retryCheck, run: run)
    }

    private func run(_ context: Context) async throws {
        let typed = context[standard.id]
        if context.has(.conditions), let typed {
            let isField = typed.contains("=" as Character)
            throw context.invocation.misuse(
                isField
                    ? "There is no field \(typed.prefix { $0 != "=" })."
                    : "Give \(standard.id.name) or --where, not both.")
        }
        guard typed != nil || context.has(.conditions) else {
            throw context.invocation.misuse("\(standard.id.name) is missing.")
        }
        if isMany(context) { return try await runOnMany(context) }
        if context.has(.editor), steps.contains(where: { context.has($0.add) || context.has($0.subtract) }) {
            throw context.invocation.misuse("--editor takes no fields.")
        }
        try await single.run(context)
    }

    private func isMany(_ context: Context) -> Bool {
        context.has(.conditions) || context.has(.dryRun) || context.invocation.all(standard.id).count > 1
            || Self.rows(in: context[standard.id] ?? "") != nil
    }

    private func runOnMany(_ context: Context) async throws {
        if context.has(.editor) { throw context.invocation.misuse("--editor opens one record.") }
        let adjustment = isEdit ? Adjustment(try standard.input(context)) : fixed.map(Adjustment.init)
        guard adjustment != Adjustment() else { throw context.invocation.misuse("Name a field to change.") }
        let useCase = try context.useCase(bulk)
        let plan = try await plan(
            BulkRequest(Fields.collection, try await selection(context), adjustment: adjustment), by: useCase, context)
        var view = BulkView(plan: plan, isDryRun: context.has(.dryRun), titles: context.titles)
        if !context.has(.dryRun), plan.writes.count == 0, let title = plan.inUse.first {
            context.console.notice(view.preview(width: context.console.width))
            throw AppError.conflict(.inUse(title: title))
        }
        guard !context.has(.dryRun), plan.writes.count > 0 else { return context.show(view) }
        guard try await context.agrees(to: view.question, after: view.preview(width: context.console.width)) else {
            return
        }
        try context.shown().forget()
        let result = try await context.runJob { () async throws(AppError) in try await useCase.run(plan) }
        try result.requireFinished(isDelete ? "delete" : "edit")
        view.result = result
        context.show(view)
    }

    /// Plans the request. The write to each named record is based on the version that this shell last showed.
    private func plan(_ request: BulkRequest, by useCase: any BulkUseCase, _ context: Context) async throws -> BulkPlan
    {
        var request = request
        let shown = try context.shown()
        if case .ids(let ids) = request.selection {
            for id in ids { request.shown[id] = shown[id, in: Fields.collection] }
        }
        do { return try await load { () async throws(AppError) in try await useCase.plan(request) } } catch {
            // The error message shows the other user's version, so forget the old one. The same command then succeeds
            // if the user types it again.
            if case .conflict(.changedElsewhere(let title, _)) = Failure(error).error {
                shown.forget { $0.schema == Fields.schema && $0.title == title }
            }
            throw error
        }
    }

    private func selection(_ context: Context) async throws -> BulkRequest.Selection {
        if context.has(.conditions) {
            return .matching(try context.conditions(on: Fields.schema))
        }
        let texts = context.invocation.all(standard.id).flatMap { word in
            Self.rows(in: word)?.joined().map { "@\($0)" } ?? [word]
        }
        let ids = try await standard.names.ids(of: texts, in: Fields.collection, context)
        // Put the id in the command line, so that `retry` uses the same record.
        if ids.count == 1, Self.rows(in: context[standard.id] ?? "") == nil { context.invocation[standard.id] = ids[0] }
        return .ids(ids)
    }

    /// Parses `@1-5` or `@1,3`. Returns nil for anything else, including a single row such as `@1`.
    private static func rows(in text: String) -> [ClosedRange<Int>]? {
        guard text.hasPrefix("@"), Int(text.dropFirst()) == nil else { return nil }
        let rows = [ClosedRange<Int>](listedIn: text.filter { $0 != "@" })
        // Reject huge ranges, because no table has that many rows.
        return rows?.allSatisfy { $0.upperBound <= UInt16.max } == true ? rows : nil
    }

    /// A failed bulk edit has written nothing. `retry` runs it again only if nothing was written since (the user may
    /// have typed it again), and if it names no rows, because the row numbers may now refer to another table.
    private var retryCheck: RetryCheck {
        RetryCheck { context in
            isMany(context) ? try? bulk(context.connection).changeMarker() : single.retryCheck?.checksum(context)
        } allows: { context, failure in
            guard isMany(context) else { return try await single.retryCheck?.allows(context, failure) ?? true }
            guard !context.invocation.all(standard.id).contains(where: { $0.hasPrefix("@") }) else {
                throw Failure("That command names rows, which may be others by now.", "Type it again.")
            }
            guard try context.useCase(bulk).changeMarker() == failure.checksum ?? 0 else {
                throw AppError.conflict(.changedSinceFailure)
            }
            return true
        }
    }
}

extension Context {
    /// Shows a preview, and asks the user to confirm. A script must give `--yes`.
    func agrees(to question: String, after preview: [Text]) async throws -> Bool {
        console.clearActivity()
        if !has(.json) || canAsk { console.notice(preview) }
        guard canAsk || has(.yes) else {
            let dryRun = invocation.command?.parameters.contains(.dryRun) == true ? ", or --dry-run" : ""
            throw Failure("There is no terminal to ask on, so nothing was written.", "Give --yes to go ahead\(dryRun).")
        }
        if await confirm(question) { return true }
        if Task.isCancelled { throw AppError.cancelled }
        console.hint("Nothing was written.")
        return false
    }
}
