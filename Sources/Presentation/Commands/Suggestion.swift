extension [String] {
    /// " Did you mean …?" with the closest of these, or nothing if none is close.
    func suggestion(for word: String) -> String {
        let scored =
            word.count > 40
            ? [] : map { (name: $0, distance: Self.distance([Character](word.lowercased()), [Character]($0))) }
        let best = scored.min { $0.distance < $1.distance }.flatMap {
            $0.distance <= (word.count > 4 ? 2 : 1) ? $0.name : nil
        }
        return (best ?? first { word.count > 2 && $0.hasPrefix(word) }).map { " Did you mean \($0)?" } ?? ""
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
