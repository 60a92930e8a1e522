import StrataPresentation

/// A pure function from state to text or JSON.
public protocol View {
    /// `width` is nil when the output is no terminal, and then nothing is cut or wrapped.
    func lines(width: Int?) -> [Text]
    var json: JSON { get }
    /// What the user should know besides the result. It goes to standard error.
    var notices: [String] { get }
}

extension View {
    /// None.
    public var notices: [String] { [] }
}

/// A result that is one sentence.
public struct Sentence: View {
    let text: String
    /// What `--json` prints.
    public let json: JSON
    /// What goes to standard error.
    public let notices: [String]

    /// `json` is what `--json` prints in place of the text.
    public init(text: String, json: JSON, notices: [String] = []) {
        self.text = text
        self.json = json
        self.notices = notices
    }

    /// The sentence, on one line.
    public func lines(width: Int?) -> [Text] { [Text(text)] }
}

/// Labelled values, one below the other. A nil value is left out.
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

    /// The first rows of a long list, and a count of the rest. These may be only some of `total`.
    package func screenful(_ most: Int = mostOnAScreen, of total: Int? = nil) -> [Text] {
        let total = total ?? count
        // The count would take the line of the one row that it stands for.
        let shown = prefix(total == most + 1 ? total : most)
        let inJSON = count < total ? "; --json has the first \(count.grouped)" : "; see --json"
        let all = shown.count < count ? inJSON : ""
        return shown + (total > shown.count ? [Text("  and \((total - shown.count).grouped) more\(all)", .dim)] : [])
    }
}
