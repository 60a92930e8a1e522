import Domain

extension [String] {
    /// " Did you mean …?" with the closest of these, or nothing if none is close.
    func suggestion(for word: String) -> String {
        (closest(to: word) ?? first { word.count > 2 && $0.hasPrefix(word) }).map { " Did you mean \($0)?" } ?? ""
    }
}
