/// A password that stays hidden when it is printed, logged or dumped. Only `revealed` returns the text.
public struct Password: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
    /// The plain text. Keep it out of logs and messages.
    public let revealed: String

    /// The text is not trimmed, because spaces can be part of a password.
    public init(_ text: String) { revealed = text }

    public var description: String { "<password>" }
    /// The mirror has no children, so that `dump` does not show the password.
    public var customMirror: Mirror { Mirror(self, children: []) }
}
