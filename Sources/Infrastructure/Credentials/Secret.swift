/// Text that must never be shown. Printing, logging or dumping it gives a placeholder; only `revealed` has the text.
public struct Secret: Hashable, Sendable, Decodable, CustomStringConvertible, CustomReflectable {
    /// The text itself. Keep it out of logs and messages.
    public let revealed: String

    /// Keeps the text as it is.
    public init(_ text: String) { revealed = text }

    /// Reads a plain string, so that a token in a reply is hidden from the start.
    public init(from decoder: any Decoder) throws { revealed = try String(from: decoder) }

    /// Always `<secret>`.
    public var description: String { "<secret>" }
    /// Has no children, so that `dump` shows no text.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
