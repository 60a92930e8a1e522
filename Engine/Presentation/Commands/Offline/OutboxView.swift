import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows the result of retrying or resolving several outbox entries.
struct SettledView: View {
    let numbers: [Int]
    let outcomes: [Text]
    /// The chosen entries that are still in the outbox.
    let left: [(number: Int, need: OutboxNeed)]

    func lines(width: Int?) -> [Text] {
        guard numbers.count + left.count > 0 else { return ["No entry is among those."] }
        let rest = left.isEmpty ? "" : " \(left.count.grouped) still \(left.count == 1 ? "waits" : "wait")."
        return (width == nil ? outcomes : outcomes.screenful()) + [
            "Settled \(numbers.count.counting("entry", plural: "entries")).\(rest)"
        ]
    }

    var notices: [String] {
        let advice: [(OutboxNeed, String)] = [
            (.side, "Use outbox resolve for a conflict."), (.retry, "Use outbox retry or sync to send a write."),
            (.inspection, "Look at each with outbox, and settle it by its number."),
        ]
        return advice.compactMap { need, advice in
            let numbers = left.filter { $0.need == need }.map { String($0.number) }
            guard !numbers.isEmpty else { return nil }
            let listed = numbers.prefix(20).joined(separator: ", ") + (numbers.count > 20 ? " and more" : "")
            return "Left \(numbers.count == 1 ? "entry" : "entries") \(listed). \(advice)"
        }
    }

    var json: JSON { ["settled": JSON(numbers.map { JSON($0) }), "left": JSON(left.count)] }
}

struct DiscardView: View {
    let entries: [OutboxEntry]
    /// The number of other writes that refer to a discarded new record, and so cannot be sent.
    let parked: Int

    func lines(width: Int?) -> [Text] {
        let lines: [Text] = entries.map {
            "Discarded entry \($0.number): \($0.write.operation) “\($0.write.base.title)”."
        }
        return lines.isEmpty ? ["No entry is among those."] : width == nil ? lines : lines.screenful()
    }
    var json: JSON { ["discarded": JSON(entries.map { JSON($0.number) })] }

    var notices: [String] {
        let doubt =
            entries.contains { $0.state == .unknown }
            ? ["It may have been saved all the same; sync shows what the server has."] : []
        return doubt
            + (parked > 0
                ? ["\(parked.counting("write")) referred to it, and cannot be sent as it is; see outbox."] : [])
    }
}

extension OutboxLine {
    private var state: Text {
        switch entry.state {
        case .queued: Text("queued", .dim)
        case .unknown: Text("unknown", .yellow)
        case .rejected: Text("rejected", .red)
        case .conflict: Text("conflict", .red)
        }
    }

    /// - Parameter withAdvice: Pass false to leave out the suggested commands, when a question follows instead.
    func lines(with titles: Titles, width: Int?, withAdvice: Bool = true) -> [Text] {
        let write = entry.write
        let heading =
            Text("\(entry.number)", .cyan) + "  " + state + .spaces(10 - state.width)
            + "\(write.operation) “\(write.base.title)”" + Text("  " + entry.collection.singular, .dim)
        let given = input(as: titles.text).filter { !$1.isEmpty || !write.isCreate }.map { [$0 + "=" + $1].quoted }
            .joined(
                separator: " ")
        let notes =
            (given.isEmpty ? [] : [given])
            + explanation(with: titles).dropLast(withAdvice || entry.state == .unknown ? 0 : 1)
        return [heading.truncated(to: width)]
            + notes.flatMap { Text.wrapping($0, to: width.map { $0 - 4 }) }.map { .spaces(4) + $0 }
    }

    private func input(as text: (FieldInfo, FieldValues?) -> String) -> [(String, String)] {
        entry.write.writtenFields.map { ($0.name, text($0, entry.write.mine)) }
            + entry.write.notes.mismatchedValues.sorted(by: <).map { ($0, $1) }
    }

    private func explanation(with titles: Titles) -> [String] {
        let number = entry.number
        let noun = entry.collection.singular
        let details =
            problem.map { UserMessage(titles.naming($0)).details.map { "\($0.field): \($0.text)" } } ?? []
        if let mismatch = schemaMismatch {
            let correct =
                entry.state == .unknown
                ? "It may have been saved. Use"
                : "Type it anew with \(entry.collection.plural) edit \(entry.write.base.id), or use"
            return UserMessage(mismatch).details.map { "\($0.field): \($0.text)" }
                + [
                    "\(correct) outbox resolve \(number) theirs to send the rest without it, or outbox discard \(number)."
                ]
        }
        switch entry.state {
        case .queued where isHeld: return ["Its command was interrupted, so it is held until you run sync."]
        case .queued:
            return waitsFor.map {
                ["It waits for “\($0.write.base.title)”, which it refers to. Settle entry \($0.number) first."]
            } ?? []
        case .unknown where isParked:
            let first =
                likelyMatches.isEmpty
                ? "No \(noun) looks like it. " : "outbox resolve \(number) theirs takes the first match; "
            return [
                entry.write.notes.isSavedWithoutID
                    ? "The server accepted it, and did not say which \(noun) it made."
                    : "It may have been saved, and this server cannot tell a repeat from a new \(noun)."
            ]
                + likelyMatches.map {
                    "Likely match: \($0.id), \($0.summary)" + ($0.creation.map { ", created " + $0.displayText } ?? "")
                }
                + [first + "outbox resolve \(number) mine sends it again."]
        case .unknown: return ["It may have been saved. sync settles that, and cannot double it."]
        case .rejected(.refusedWithCode(let name)):
            let message = UserMessage(.custom(FailureCode(name)))
            return [
                "\(message.text) \(message.advice)",
                "Then use outbox retry \(number), or else outbox discard \(number).",
            ]
        case .rejected:
            let correct =
                entry.write.isDelete
                ? "Use " : "Correct it with \(entry.collection.plural) edit \(entry.write.base.id), or use "
            return [problem.map { UserMessage($0).text } ?? ""] + details + [
                correct + "outbox retry \(number) or outbox discard \(number)."
            ]
        case .conflict(let theirs) where entry.write.isLostOrUndone(theirs):
            return [
                "It never arrived, or has been reversed since; this server cannot tell which.",
                "outbox resolve \(number) mine sends it again, and outbox resolve \(number) theirs gives it up.",
            ]
        case .conflict where entry.write.notes.resultAlreadyOnServer:
            return [
                "The \(noun) already has this result. Either this write was saved, or someone else made the same change.",
                "outbox resolve \(number) theirs removes the entry. If your change is missing, then make it again.",
            ]
        case .conflict(let theirs):
            let what =
                theirs == nil ? "deleted elsewhere. Keeping yours adds it again, under a new id." : "changed elsewhere."
            return ["The \(noun) was " + what] + details + [
                "outbox resolve \(number) asks about it; or use outbox resolve \(number) mine or theirs."
            ]
        }
    }

    var json: JSON {
        let theirs: AnyRecord? = if case .conflict(let theirs) = entry.state { theirs } else { nil }
        return [
            "number": JSON(entry.number), "state": JSON(state.plain), "operation": JSON(entry.write.operation),
            "item_id": JSON(entry.write.base.id),
            "input": JSON(members: input { $1?.text(of: $0) ?? "" }.map { ($0, JSON($1)) }),
            "base": entry.write.isCreate ? .null : RecordView(record: entry.write.base).json,
            "theirs": theirs.map { RecordView(record: $0).json } ?? .null, "parked": JSON(isParked),
            "error": problem.map { Failure(UserMessage($0)).body } ?? .null,
            "likely_matches": JSON(likelyMatches.map { RecordView(record: $0).json }),
            "collection": JSON(entry.collection.plural), "held": JSON(isHeld),
        ]
    }
}

extension Write {
    var operation: String { isCreate ? "add" : isEdit ? action ?? "edit" : "delete" }

}
