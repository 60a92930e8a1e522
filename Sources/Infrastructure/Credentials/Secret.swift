/// Text that must never be shown. Printing, logging or dumping it gives a placeholder; only `revealed` has the text.
public struct Secret: Hashable, Sendable, Decodable, CustomStringConvertible, CustomReflectable {
    public let revealed: String

    public init(_ text: String) { revealed = text }

    public init(from decoder: any Decoder) throws { revealed = try String(from: decoder) }

    public var description: String { "<secret>" }
    public var customMirror: Mirror { Mirror(self, children: []) }
}
