import Domain
package import EngineDomain
import EnginePresentation
import Presentation
package import Terminal

/// The commands that list the unsent writes and settle one.
package struct OutboxCommands: CommandGroup {
    private let number = Parameter.word("N")
    private let side = Parameter.word("mine|theirs", required: false)
    private let outbox: Provider<any OutboxUseCase>

    package init(outbox: @escaping Provider<any OutboxUseCase>) { self.outbox = outbox }

    package let topic = "Offline"

    package var commands: [Command] {
        [
            Command("outbox", [], "List the writes that the server has not confirmed.") { context in
                context.show(OutboxView(entries: try await load(try context.useCase(outbox).lines)))
            },
            Command(
                "outbox retry", [number], "Send an entry again, with its key unchanged.", example: "outbox retry 1",
                retryCheck: RetryCheck(checksum: { _ in nil }) { context, _ in await isStillWaiting(context) }
            ) { context in
                show(
                    try await settle(context) { outbox, number async throws(AppError) in try await outbox.retry(number)
                    }, context)
            },
            Command("outbox discard", [number], "Give an entry up.", example: "outbox discard 1", run: discard),
            Command(
                "outbox resolve", [number, side], "Settle a conflict.",
                detail:
                    "With no side, it shows each clashing field and asks. Your fields that did not clash are kept either way.",
                example: "outbox resolve 1 mine", run: resolve),
        ]
    }

    private func discard(_ context: Context) async throws {
        let gone = try await settle(context) { outbox, number async throws(AppError) in try await outbox.discard(number)
        }
        let left = try await storedLines(context).map(\.entry.write)
        let parked = left.count { $0.mine?.references.contains { $0.id == gone.first?.write.base.id } == true }
        context.show(DiscardView(entries: gone, parked: gone.first?.write.isCreate == true ? parked : 0))
    }

    /// Makes no request.
    private func storedLines(_ context: Context) async throws -> [OutboxLine] {
        try await outbox(context.connection.with(.always)).lines()
    }

    private func resolve(_ context: Context) async throws {
        let choice =
            if let side = context[side].flatMap(Merge.Side.init) { (side, [String]()) } else { try await ask(context) }
        show(
            try await settle(context) { outbox, number async throws(AppError) in
                try await outbox.resolve(number, for: choice.0, except: choice.1)
            }, context)
    }

    /// Returns the side, and the clashing fields in which the user takes theirs all the same.
    private func ask(_ context: Context) async throws -> (Merge.Side, [String]) {
        let number = try context.number(number) ?? 0
        guard let line = try await context.useCase(outbox).lines().first(where: { $0.entry.number == number }) else {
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
            context.console.notice(OutboxView(entries: [line]).lines(width: nil))
            return (try await askSide("Keep mine or theirs?", context), [])
        }
        context.console.notice("“\(write.base.title)” was changed elsewhere.")
        var yielded: [String] = []
        for field in clashes {
            let sides = [
                ("was", write.base.fields), ("mine", write.mine ?? write.base.fields), ("theirs", theirs.fields),
            ]
            context.console.notice(
                [Text(field.name, .bold)] + labelled(sides.map { ("  " + $0, $1.shownText(of: field)) }, width: nil))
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
        _ context: Context, _ work: (any OutboxUseCase, Int) async throws(AppError) -> Outcome
    ) async throws
        -> Outcome
    {
        let number = try context.number(number) ?? 0
        let useCase = try context.useCase(outbox)
        // What was shown as pending may be undone, so it is no base for an edit any more.
        try context.shown().forget(where: \.isPending)
        return try await load { () async throws(AppError) in try await work(useCase, number) }
    }

    private func show(_ result: WriteResult<FieldValues>, _ context: Context) {
        if let record = result.record { try? context.shown().note(record) }
        context.show(
            WriteView(
                record: result.record, status: result.status, verb: result.record == nil ? "It is deleted" : "Saved"))
    }

    private func isStillWaiting(_ context: Context) async -> Bool {
        guard let lines = try? await storedLines(context),
            !lines.contains(where: { String($0.entry.number) == context[number] })
        else { return true }
        context.show(
            Sentence(
                text: "That write has left the outbox since: it has been saved, unless you gave it up.",
                json: ["pending": JSON(false)]))
        return false
    }
}
