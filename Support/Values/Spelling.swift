extension [String] {
    /// The one of these that `word` is most likely a misspelling of, if any is close.
    public func closest(to word: String) -> String? {
        guard word.count <= 40 else { return nil }
        let scored = map { (name: $0, distance: Self.distance([Character](word.lowercased()), [Character]($0))) }
        guard let best = scored.min(by: { $0.distance < $1.distance }) else { return nil }
        return best.distance <= (word.count > 4 ? 2 : 1) ? best.name : nil
    }

    /// The edits that turn one into the other, where swapping two neighbours is one edit.
    private static func distance(_ left: [Character], _ right: [Character]) -> Int {
        var cost = (0...left.count).map { row in (0...right.count).map { row + $0 } }
        for i in left.indices {
            for j in right.indices {
                let isSwap = i > 0 && j > 0 && left[i] == right[j - 1] && left[i - 1] == right[j]
                let replacing = isSwap ? cost[i - 1][j - 1] + 1 : cost[i][j] + (left[i] == right[j] ? 0 : 1)
                cost[i + 1][j + 1] = Swift.min(replacing, cost[i][j + 1] + 1, cost[i + 1][j] + 1)
            }
        }
        return cost[left.count][right.count]
    }
}
