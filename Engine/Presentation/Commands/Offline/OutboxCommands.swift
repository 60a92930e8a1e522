import Domain
package import EngineDomain
import EnginePresentation
import Presentation
package import Terminal

/// The commands that list the unsent writes and settle them.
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
                    + " With no side, it shows each clashing field and asks. Your fields that did not clash are kept either way.",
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

    /// Goes on after an entry's own failure, and stops at one that the next would meet too, such as an outage.
    private func settleEach(
        _ context: Context, for purpose: EntryChoice.Purpose, _ work: (Int) async throws -> WriteResult<FieldValues>
    ) async throws {
        let choice = try EntryChoice(context[number] ?? "", context)
        if let number = choice.single { return context.show(view(of: try await work(number), context)) }
        let entries = try context.useCase(outbox).numbers()
        let numbers = try choice.numbers(among: entries, for: purpose)
        var settled: [Int] = []
        var lines: [Text] = []
        var firstFailure: Failure?
        settling: for number in numbers {
            do {
                lines += view(of: try await work(number), context).lines(width: nil).map {
                    Text("\(number)  ", .cyan) + $0
                }
                settled.append(number)
            } catch {
                let failure = Failure(error)
                switch failure.error {
                // It has left together with an earlier one.
                case .notFound(.outboxEntry(number)): settled.append(number)
                case .parked, .invalidInput: firstFailure = firstFailure ?? failure
                default:
                    firstFailure = firstFailure ?? failure
                    break settling
                }
            }
        }
        let passedOver = try choice.numbers(among: entries, for: .discard).count - numbers.count
        context.show(
            SettledView(
                numbers: settled, outcomes: lines, left: numbers.count - settled.count, passedOver: passedOver,
                purpose: purpose))
        // The same line could mean other entries by then.
        firstFailure?.isFinal = true
        if let firstFailure { throw firstFailure }
    }

    private func discard(_ context: Context) async throws {
        let choice = try EntryChoice(context[number] ?? "", context)
        let numbers =
            try choice.single.map { [$0] }
            ?? choice.numbers(among: try context.useCase(outbox).numbers(), for: .discard)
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
        var gone: [OutboxEntry] = []
        // From the last, since a create takes the later writes to its record with it.
        for number in numbers.reversed() {
            gone += try await settle(context) { outbox async throws(AppError) in try await outbox.discard(number) }
        }
        let created = Set(gone.filter(\.write.isCreate).map(\.write.base.id))
        let parked = try await storedLines(context) {
            $0.entry.write.mine?.references.contains { created.contains($0.id) } == true
        }.count
        context.show(DiscardView(entries: gone.sorted { $0.number < $1.number }, parked: parked))
    }

    /// Makes no request.
    private func storedLines(_ context: Context, where isWanted: @Sendable (OutboxLine) -> Bool) async throws
        -> [OutboxLine]
    {
        try await outbox(context.connection.with(.always)).lines(where: isWanted)
    }

    private func resolve(_ context: Context) async throws {
        try await settleEach(context, for: .resolve) { number in
            let choice =
                if let side = context[side].flatMap(Merge.Side.init) { (side, [String]()) } else {
                    try await ask(about: number, context)
                }
            return try await settle(context) { outbox async throws(AppError) in
                try await outbox.resolve(number, for: choice.0, except: choice.1)
            }
        }
    }

    /// Returns the side, and the clashing fields in which the user takes theirs all the same.
    private func ask(about number: Int, _ context: Context) async throws -> (Merge.Side, [String]) {
        guard let line = try await context.useCase(outbox).lines(where: { $0.entry.number == number }).first else {
            throw AppError.notFound(.outboxEntry(number))
        }
        let write = line.entry.write
        var clashes: [FieldInfo] = []
        var theirs: AnyRecord?
        switch line.entry.state {
        case .conflict(let record):
            theirs = record
            clashes = record.map(write.clashes) ?? []
        case .unknown where line.isParked: break
        default: throw AppError.invalid("entry", .input(.notInConflict))
        }
        guard context.canAsk, let theirs, !clashes.isEmpty else {
            context.console.notice(line.lines(with: context.titles, width: nil))
            return (try await askSide("Keep mine or theirs?", context), [])
        }
        context.console.notice("“\(write.base.title)” was changed elsewhere.")
        var yielded: [String] = []
        for field in clashes {
            let sides = [
                ("was", write.base.fields), ("mine", write.mine ?? write.base.fields), ("theirs", theirs.fields),
            ]
            context.console.notice(
                [Text(field.name, .bold)]
                    + labelled(sides.map { ("  " + $0, context.titles.text(of: field, in: $1)) }, width: nil))
            if try await askSide("Keep mine or theirs?", context) == .theirs { yielded.append(field.name) }
        }
        return (yielded.count == clashes.count ? .theirs : .mine, yielded)
    }

    private func askSide(_ question: String, _ context: Context) async throws -> Merge.Side {
        guard context.canAsk else { throw context.invocation.misuse("There is no terminal to ask on. Name a side.") }
        while true {
            let answer = try await context.answer(to: question + " [m/t] ").trimmed.lowercased()
            if let side = Merge.Side.allCases.first(where: { !answer.isEmpty && $0.rawValue.hasPrefix(answer) }) {
                return side
            }
        }
    }

    private func settle<Outcome: Sendable>(
        _ context: Context, _ work: (any OutboxUseCase) async throws(AppError) -> Outcome
    ) async throws -> Outcome {
        let useCase = try context.useCase(outbox)
        // What was shown as pending may be undone, so it is no base for an edit any more.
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
