import StrataPresentation

/// The output of a command. A view formats its state as text or as JSON, and has no side effects.
public protocol View {
    /// `width` is nil when the output is not a terminal. In that case, nothing is truncated or wrapped.
    func lines(width: Int?) -> [Text]
    var json: JSON { get }
    /// Messages for the user that are not part of the result. They are printed to standard error.
    var notices: [String] { get }
}

extension View {
    public var notices: [String] { [] }
}

/// A view for a result that is a single sentence.
public struct Sentence: View {
    let text: String
    public let json: JSON
    public let notices: [String]

    /// With `--json`, the shell prints `json` instead of `text`.
    public init(text: String, json: JSON, notices: [String] = []) {
        self.text = text
        self.json = json
        self.notices = notices
    }

    public func lines(width: Int?) -> [Text] { [Text(text)] }
}

/// Formats each label and its value on a line, with the values aligned. A pair whose value is nil is left out.
public func labelled(_ pairs: [(label: String, value: String?)], width: Int?) -> [Text] {
    let indent = (pairs.filter { $0.value != nil }.map(\.label.displayWidth).max() ?? 0) + 2
    return pairs.flatMap { label, value in
        (value.map { Text.wrapping($0, to: width.map { $0 - indent }) } ?? []).enumerated().map { index, line in
            (index == 0 ? Text(label, .dim) + .spaces(indent - label.displayWidth) : .spaces(indent)) + line
        }
    }
}

extension [Text] {
    package static let mostOnAScreen = 15

    /// Returns the first lines of a long list, followed by a line such as "and 20 more". Pass `total` if this array
    /// holds only part of the list.
    package func screenful(_ most: Int = mostOnAScreen, of total: Int? = nil) -> [Text] {
        let total = total ?? count
        // If only one row would be hidden, show it, because "and 1 more" would need a line too.
        let shown = prefix(total == most + 1 ? total : most)
        let inJSON = count < total ? "; --json has the first \(count.grouped)" : "; see --json"
        let all = shown.count < count ? inJSON : ""
        return shown + (total > shown.count ? [Text("  and \((total - shown.count).grouped) more\(all)", .dim)] : [])
    }
}
