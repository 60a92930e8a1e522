/// A string that must never be shown, such as a token. Printing, logging or dumping a `Secret` shows a placeholder.
/// Only `revealed` gives the real text.
public struct Secret: Hashable, Sendable, Decodable, CustomStringConvertible, CustomReflectable {
    /// The real text. Keep it out of logs and messages.
    public let revealed: String

    public init(_ text: String) { revealed = text }

    /// Decodes a plain JSON string, so that a token in a response is hidden from the start.
    public init(from decoder: any Decoder) throws { revealed = try String(from: decoder) }

    public var description: String { "<secret>" }
    /// The mirror has no children, so that `dump` does not show the text.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
