import Domain
import Terminal

/// Which outbox entries a command is for: `3`, `1,4`, `2-9` or `all`.
struct EntryChoice {
    enum Purpose {
        case retry, resolve, discard
    }

    private let named: [Int]
    private let ranges: [ClosedRange<Int>]

    @MainActor init(_ text: String, _ context: Context) throws {
        guard let parts = text == "all" ? [0...Int.max] : [ClosedRange<Int>](listedIn: text) else {
            throw context.invocation.misuse("Give an entry's number, several as in 1,4 or 2-9, or all.")
        }
        named = parts.filter { $0.lowerBound == $0.upperBound }.map(\.lowerBound)
        ranges = parts.filter { $0.lowerBound < $0.upperBound }
    }

    var single: Int? { ranges.isEmpty && named.count == 1 ? named[0] : nil }

    /// In order. Of a range, `resolve` takes the entries that need a side, and `retry` the others.
    /// - Throws: `notFound` for a number that is named and is no entry's.
    func numbers(among entries: [(number: Int, needsSide: Bool)], for purpose: Purpose) throws(AppError) -> [Int] {
        let wanted = Set(named)
        if let missing = wanted.subtracting(entries.map(\.number)).min() { throw .notFound(.outboxEntry(missing)) }
        return entries.filter { entry in
            let fits = purpose == .discard || entry.needsSide == (purpose == .resolve)
            return wanted.contains(entry.number) || fits && ranges.contains { $0.contains(entry.number) }
        }.map(\.number)
    }
}

extension [ClosedRange<Int>] {
    /// Reads `1,4-9`. Nil for anything else.
    init?(listedIn text: String) {
        self = []
        for part in text.split(separator: ",", omittingEmptySubsequences: false) {
            let ends = part.split(separator: "-", omittingEmptySubsequences: false).map { Int($0.trimmed) }
            guard ends.count <= 2, case let first?? = ends.first, case let last?? = ends.last else { return nil }
            append(Swift.min(first, last)...Swift.max(first, last))
        }
    }
}
