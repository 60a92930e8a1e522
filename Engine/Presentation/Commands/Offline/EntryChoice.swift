import Domain
import Terminal

/// Which outbox entries a command is for: `3`, `1,4`, `2-9` or `all`.
struct EntryChoice {
    private var named: [Int] = []
    private var ranges: [ClosedRange<Int>] = []

    @MainActor init(_ text: String, _ context: Context) throws {
        for part in text == "all" ? ["0-\(Int.max)"] : text.split(separator: ",", omittingEmptySubsequences: false) {
            let ends = part.split(separator: "-", omittingEmptySubsequences: false).map { Int($0.trimmed) }
            guard ends.count <= 2, case let first?? = ends.first, case let last?? = ends.last else {
                throw context.invocation.misuse("Give an entry's number, several as in 1,4 or 2-9, or all.")
            }
            if ends.count == 1 { named.append(first) } else { ranges.append(min(first, last)...max(first, last)) }
        }
    }

    var single: Int? { ranges.isEmpty && named.count == 1 ? named[0] : nil }

    /// In order. A range holds only the entries that the command is `fitting` for.
    /// - Throws: `notFound` for a number that is named and is no entry's.
    func numbers(among entries: [(number: Int, needsSide: Bool)], fitting: (_ needsSide: Bool) -> Bool) throws(AppError)
        -> [Int]
    {
        let wanted = Set(named)
        if let missing = wanted.subtracting(entries.map(\.number)).min() { throw .notFound(.outboxEntry(missing)) }
        return entries.filter { entry in
            wanted.contains(entry.number) || fitting(entry.needsSide) && ranges.contains { $0.contains(entry.number) }
        }.map(\.number)
    }
}
