/// A password. Printing, logging or dumping it shows nothing; `revealed` is the only way to its text.
public struct Password: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
    /// The text itself. Keep it out of logs and messages.
    public let revealed: String

    /// Keeps the text as it is, with any spaces around it.
    public init(_ text: String) { revealed = text }

    /// Always `<password>`.
    public var description: String { "<password>" }
    /// Has no children, so that `dump` shows no text.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
