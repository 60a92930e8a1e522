package import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The commands that list, retry, discard and resolve unsent writes.
package struct OutboxCommands: CommandGroup {
    private let number: Parameter
    private let side = Parameter.word("mine|theirs", required: false)
    private let outbox: Provider<any OutboxUseCase>

    package init(outbox: @escaping Provider<any OutboxUseCase>) {
        self.outbox = outbox
        number = .word("N") { context in
            let entries = (try? outbox(context.connection.with(.always)).numbers()) ?? []
            return ["all"] + entries.prefix(1_000).map { String($0.number) }
        }
    }

    package let topic = "Offline"

    package var commands: [Command] {
        [
            Command("outbox", [], "List the writes that the server has not confirmed.", run: list),
            Command(
                "outbox retry", [number], "Send an entry again, with its key unchanged.", detail: several,
                example: "outbox retry 1",
                retryCheck: RetryCheck(checksum: { _ in nil }) { context, _ in await isStillWaiting(context) },
                run: retry),
            Command(
                "outbox discard", [number], "Give an entry up.",
                detail: several + " For several it asks, and a script needs --yes.", example: "outbox discard 1",
                run: discard),
            Command(
                "outbox resolve", [number, side], "Settle a conflict.",
                detail: several
                    + " A range or all settles only conflicts. With no side, it shows each entry and asks, and you may skip one. Your fields that did not clash are kept either way.",
                example: "outbox resolve all mine", run: resolve),
        ]
    }

    private var several: String { "N may be a list or a range, as in 1,4-9, or all." }

    private func list(_ context: Context) async throws {
        let entries = try await load(try context.useCase(outbox).stream)
        if context.has(.json) {
            return try JSON.write(list: "entries", to: context.fullConsole.output(partOfJSON:)) { write in
                try entries.forEachLine { write($0.json) }
                return []
            }
        }
        let (titles, width) = (context.titles, context.console.width)
        var lines: [Text] = []
        var isEmpty = true
        try entries.forEachLine { entry in
            isEmpty = false
            lines += entry.lines(with: titles, width: width)
            guard lines.count >= 500 else { return }
            context.console.output(lines)
            lines = []
        }
        if isEmpty || !lines.isEmpty { context.console.output(isEmpty ? ["The outbox is empty."] : lines) }
    }

    private func retry(_ context: Context) async throws {
        try await settleEach(context, for: .retry) { number in
            try await settle(context) { outbox async throws(AppError) in try await outbox.retry(number) }
        }
    }

    /// Runs `work` for each chosen entry. It continues after a failure that concerns only one entry, and stops at a
    /// failure that would affect the next entry too, such as an outage.
    /// - Parameters:
    ///   - need: From a range, only the entries with this need are chosen.
    ///   - work: Returns nil for an entry that the user has skipped.
    private func settleEach(
        _ context: Context, for need: OutboxNeed, _ work: (Int) async throws -> WriteResult<FieldValues>?
    ) async throws {
        let choice = try EntryChoice(context[number] ?? "", context)
        if let number = choice.single {
            guard let result = try await work(number) else {
                return context.console.hint("The entry was left as it is.")
            }
            return context.show(view(of: result, context))
        }
        let chosen = try choice.entries(among: context.useCase(outbox).numbers())
        let numbers = chosen.filter { $0.need == need || choice.named.contains($0.number) }.map(\.number)
        var settled: [Int] = []
        var lines: [Text] = []
        var firstFailure: Failure?
        settling: for number in numbers {
            do {
                guard let result = try await work(number) else { continue }
                lines += view(of: result, context).lines(width: nil).map {
                    Text("\(number)  ", .cyan) + $0
                }
                settled.append(number)
            } catch {
                let failure = Failure(error)
                switch failure.error {
                // This entry left the outbox together with an earlier one.
                case .engine(.noOutboxEntry(number)): settled.append(number)
                case .invalidInput, .notFound(.record),
                    _ where failure.error?.isParked == true:
                    firstFailure = firstFailure ?? failure
                default:
                    firstFailure = firstFailure ?? failure
                    break settling
                }
            }
        }
        let remaining = try context.useCase(outbox).numbers()
        let chosenNumbers = Set(chosen.map(\.number))
        context.show(
            SettledView(numbers: settled, outcomes: lines, left: remaining.filter { chosenNumbers.contains($0.number) })
        )
        // `retry` is not allowed, because the same command could select other entries by then.
        firstFailure?.isFinal = true
        if let firstFailure { throw firstFailure }
    }

    private func discard(_ context: Context) async throws {
        let choice = try EntryChoice(context[number] ?? "", context)
        let numbers =
            try choice.single.map { [$0] }
            ?? choice.entries(among: try context.useCase(outbox).numbers()).map(\.number)
        if choice.single == nil, !numbers.isEmpty {
            let shown = numbers.prefix([Text].mostOnAScreen)
            let first = try await storedLines(context) { shown.contains($0.entry.number) }.map(\.entry.write)
            let preview = WriteRows(writes: first, titles: context.titles).rows(width: context.console.width)
            guard
                try await context.agrees(
                    to: "Give up \(numbers.count.counting("unsent write"))?",
                    after: preview.screenful(of: numbers.count))
            else { return }
        }
        let gone = try await settle(context) { outbox async throws(AppError) in try await outbox.discard(numbers) }
        let created = Set(gone.filter(\.write.isCreate).map(\.write.base.id))
        let parked = try await storedLines(context) {
            $0.entry.write.mine?.references.contains { created.contains($0.id) } == true
        }.count
        context.show(DiscardView(entries: gone, parked: parked))
    }

    /// Reads the outbox in offline mode, so that no request is made.
    private func storedLines(_ context: Context, where isWanted: @Sendable (OutboxLine) -> Bool) async throws
        -> [OutboxLine]
    {
        try await outbox(context.connection.with(.always)).lines(where: isWanted)
    }

    private func resolve(_ context: Context) async throws {
        try await settleEach(context, for: .side) { number in
            let typed = context[side].flatMap(Merge.Side.init)
            guard let choice = typed == nil ? try await ask(about: number, context) : typed.map({ ($0, []) }) else {
                return nil
            }
            return try await settle(context) { outbox async throws(AppError) in
                try await outbox.resolve(number, for: choice.side, except: choice.yielded)
            }
        }
    }

    private func ask(about number: Int, _ context: Context) async throws -> (side: Merge.Side, yielded: [String])? {
        guard let line = try await context.useCase(outbox).lines(where: { $0.entry.number == number }).first else {
            throw AppError.engine(.noOutboxEntry(number))
        }
        return try await SideQuestion(line: line, context: context).ask()
    }

    private func settle<Outcome: Sendable>(
        _ context: Context, _ work: (any OutboxUseCase) async throws(AppError) -> Outcome
    ) async throws -> Outcome {
        let useCase = try context.useCase(outbox)
        // Settling may revert pending changes, so records that were shown as pending can no longer be the base of an
        // edit.
        try context.shown().forget(where: \.isPending)
        return try await load { () async throws(AppError) in try await work(useCase) }
    }

    private func view(of result: WriteResult<FieldValues>, _ context: Context) -> WriteView {
        if let record = result.record { try? context.shown().note(record) }
        return WriteView(
            record: result.record, status: result.status, verb: result.record == nil ? "It is deleted" : "Saved")
    }

    private func isStillWaiting(_ context: Context) async -> Bool {
        guard let entries = try? outbox(context.connection.with(.always)).numbers(),
            !entries.contains(where: { String($0.number) == context[number] })
        else { return true }
        context.show(
            Sentence(
                text: "That write has left the outbox since: it has been saved, unless you gave it up.",
                json: ["pending": JSON(false)]))
        return false
    }
}
