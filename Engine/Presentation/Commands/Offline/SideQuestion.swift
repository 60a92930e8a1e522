import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// Asks whether to keep "mine" or "theirs" for a parked entry, which is an outbox entry that waits for the user's
/// decision.
@MainActor
struct SideQuestion {
    let line: OutboxLine
    let context: Context

    /// Shows the entry as `outbox` does. Then asks about each conflicting field if there are several, or else about the
    /// whole entry.
    /// - Returns: The chosen side, and the conflicting fields for which the user chose theirs. Nil to skip the entry.
    func ask() async throws -> (side: Merge.Side, yielded: [String])? {
        var clashes: [String] = []
        switch line.entry.state {
        case .conflict(let theirs): clashes = theirs.map(line.entry.write.clashes)?.map(\.name) ?? []
        case .unknown where line.isParked: break
        default: throw AppError.invalid("entry", .input(.notInConflict))
        }
        context.console.notice(
            line.lines(with: context.titles, width: context.console.width, withAdvice: !context.canAsk))
        guard context.canAsk else { throw context.invocation.misuse("There is no terminal to ask on. Name a side.") }
        guard clashes.count > 1 else { return try await side("Keep").map { ($0, []) } }
        var yielded: [String] = []
        for name in clashes {
            guard let side = try await side("For \(name), keep") else { return nil }
            if side == .theirs { yielded.append(name) }
        }
        return (yielded.count == clashes.count ? .theirs : .mine, yielded)
    }

    private func side(_ opening: String) async throws -> Merge.Side? {
        while true {
            let answer = try await context.answer(to: "\(opening) mine or theirs, or skip this entry? [m/t/s] ").trimmed
                .lowercased()
            guard !answer.isEmpty else { continue }
            if "skip".hasPrefix(answer) { return nil }
            if let side = Merge.Side.allCases.first(where: { $0.rawValue.hasPrefix(answer) }) { return side }
        }
    }
}
