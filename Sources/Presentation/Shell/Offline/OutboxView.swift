import Domain

extension OutboxViewModel.Outcome: View {
    func lines(width: Int?) -> [Text] {
        switch self {
        case .entries(let lines) where lines.isEmpty: ["The outbox is empty."]
        case .entries(let lines): lines.flatMap { $0.lines(width: width) }
        case .written(let result):
            WriteView(result: result, verb: result.item == nil ? "The item is deleted" : "Saved").lines(width: width)
        case .discarded(let entries):
            entries.map { "Discarded entry \($0.number): \($0.write.operation) “\($0.write.base.fields.name)”." }
        }
    }

    var json: JSON {
        switch self {
        case .entries(let lines): ["entries": JSON(lines.map(\.json))]
        case .written(let result): WriteView(result: result, verb: "Saved").json
        case .discarded(let entries): ["discarded": JSON(entries.map { JSON($0.number) })]
        }
    }

    var notices: [String] {
        guard case .discarded(let entries) = self, entries.contains(where: { $0.state == .unknown }) else { return [] }
        return ["It may have been saved all the same; sync shows what the server has."]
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

    fileprivate func lines(width: Int?) -> [Text] {
        let write = entry.write
        let heading =
            Text("\(entry.number)", .cyan) + "  " + state + .spaces(10 - state.width)
            + "\(write.operation) “\(write.base.fields.name)”"
        let given = input.filter { !$1.isEmpty || !write.isCreate }.map { [$0 + "=" + $1].quoted }.joined(
            separator: " ")
        let notes = (given.isEmpty ? [] : [given]) + explanation
        return [heading.truncated(to: width)]
            + notes.flatMap { Text.wrapping($0, to: width.map { $0 - 4 }) }.map { .spaces(4) + $0 }
    }

    private var input: [(String, String)] {
        entry.write.writtenFields.map { ($0.rawValue, entry.write.mine?[$0] ?? "") }
    }

    private var explanation: [String] {
        let number = entry.number
        let details = entry.problem.map { UserMessage($0).details.map { "\($0.field): \($0.text)" } } ?? []
        switch entry.state {
        case .queued: return []
        case .unknown where isParked:
            return ["It may have been saved, and this server cannot tell a repeat from a new item."]
                + likelyMatches.map { "Likely match: \($0.id), \($0.fields.price), created \($0.createdAt.spelled)" }
                + [
                    (likelyMatches.isEmpty
                        ? "No item looks like it. " : "outbox resolve \(number) theirs takes the first match; ")
                        + "outbox resolve \(number) mine sends it again."
                ]
        case .unknown: return ["It may have been saved. sync settles that, and cannot double it."]
        case .rejected(let error):
            return [UserMessage(error).text] + details + [
                (entry.write.mine == nil ? "Use " : "Correct it with items edit \(entry.write.itemID), or use ")
                    + "outbox retry \(number) or outbox discard \(number)."
            ]
        case .conflict(let theirs):
            return [
                theirs == nil
                    ? "The item was deleted elsewhere. Keeping yours adds it again, under a new id."
                    : "The item was changed elsewhere."
            ] + details
                + ["Use outbox resolve \(number) mine or outbox resolve \(number) theirs."]
        }
    }

    fileprivate var json: JSON {
        let theirs: Item? = if case .conflict(let theirs) = entry.state { theirs } else { nil }
        return [
            "number": JSON(entry.number), "state": JSON(state.plain), "operation": JSON(entry.write.operation),
            "item_id": JSON(entry.write.itemID.description), "input": JSON(members: input.map { ($0, JSON($1)) }),
            "base": entry.write.isCreate ? .null : ItemView(item: entry.write.base).json,
            "theirs": theirs.map { ItemView(item: $0).json } ?? .null, "parked": JSON(isParked),
            "error": entry.problem.map { UserMessage($0).body } ?? .null,
            "likely_matches": JSON(likelyMatches.map { ItemView(item: $0).json }),
        ]
    }
}

extension Write {
    var operation: String {
        switch self {
        case .create: "add"
        case .edit: "edit"
        case .delete: "delete"
        }
    }
}
