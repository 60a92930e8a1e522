/// A password. Printing, logging or dumping it shows nothing; `revealed` is the only way to its text.
public struct Password: Equatable, Sendable, CustomStringConvertible, CustomReflectable {
    public let revealed: String

    public init(_ text: String) { revealed = text }

    public var description: String { "<password>" }
    public var customMirror: Mirror { Mirror(self, children: []) }
}
