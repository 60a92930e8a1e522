import EngineDomain
import StrataDomain
import StrataTerminal

/// Which outbox entries a command is for: `3`, `1,4`, `2-9` or `all`.
struct EntryChoice {

    /// The numbers that were given one by one, and not as part of a range.
    let named: Set<Int>
    private let ranges: [ClosedRange<Int>]

    @MainActor init(_ text: String, _ context: Context) throws {
        guard let parts = text == "all" ? [0...Int.max] : [ClosedRange<Int>](listedIn: text) else {
            throw context.invocation.misuse("Give an entry's number, several as in 1,4 or 2-9, or all.")
        }
        named = Set(parts.filter { $0.lowerBound == $0.upperBound }.map(\.lowerBound))
        ranges = parts.filter { $0.lowerBound < $0.upperBound }
    }

    var single: Int? { ranges.isEmpty && named.count == 1 ? named.first : nil }

    /// Returns the chosen entries, in order.
    /// - Throws: `noOutboxEntry` if a number in `named` is not in the outbox.
    func entries(among all: [(number: Int, need: OutboxNeed)]) throws(AppError) -> [(number: Int, need: OutboxNeed)] {
        if let missing = named.subtracting(all.map(\.number)).min() { throw .engine(.noOutboxEntry(missing)) }
        return all.filter { entry in named.contains(entry.number) || ranges.contains { $0.contains(entry.number) } }
    }
}

extension [ClosedRange<Int>] {
    /// Parses a list such as `1,4-9`. Returns nil for anything else.
    init?(listedIn text: String) {
        self = []
        for part in text.split(separator: ",", omittingEmptySubsequences: false) {
            let ends = part.split(separator: "-", omittingEmptySubsequences: false).map { Int($0.trimmed) }
            guard ends.count <= 2, case let first?? = ends.first, case let last?? = ends.last else { return nil }
            append(Swift.min(first, last)...Swift.max(first, last))
        }
    }
}
