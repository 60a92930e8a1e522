/// A validation error for one field.
public struct FieldError: Equatable, Sendable {
    /// Used instead of a field name when the error is about the input as a whole.
    public static let wholeInput = "request"

    /// The field's name, or `wholeInput`.
    public var field: String
    public let reason: ValidationError
    /// Nil unless the field is a cell of an imported file.
    public var row: Int?
    /// The title of the record that the field belongs to. Set when many records are written at once.
    public var record: String?

    public init(_ field: String, _ reason: ValidationError, row: Int? = nil) {
        self.field = field
        self.reason = reason
        self.row = row
    }
}

/// Why a value is invalid.
public enum ValidationError: Error, Hashable, Sendable {
    case required
    case tooShort(minimum: Int)
    case tooLong(maximum: Int)
    case tooMany(maximum: Int)
    case tooLarge(bytes: Int)
    case notAWholeNumber(in: ClosedRange<Int>)
    case notOneOf([String])
    case notAnEmail, doesNotMatch, notAnID, notAURL, notADigest, notSendable, taken
    case notAPrice, priceOutOfRange, tooManyDecimals
    case ambiguousNumber(String)
    case sharedValue(byRecords: Int)
    /// The server refused the value. The string is the server's own message, if it sent one.
    case refusedByServer(String?)
    case tooLargeForServer
    /// The server accepted the write, but ignored this value.
    case notKept(String)
    /// The value breaks a rule that no other case covers. The string is shown to the user unchanged.
    case breaksRule(String)

    /// A reason that is defined by a module that builds on this app. That module also provides the message.
    case other(OtherReason)
}

/// Wraps a value from a module that builds on this app, such as a reason that `ValidationError` does not list.
public struct OtherReason: Hashable, Sendable {
    /// Usually a case of the other module's own enum. That module provides the message for the value.
    public let value: any Hashable & Sendable

    public init(_ value: some Hashable & Sendable) { self.value = value }

    public static func == (left: Self, right: Self) -> Bool { AnyHashable(left.value) == AnyHashable(right.value) }

    public func hash(into hasher: inout Hasher) { hasher.combine(AnyHashable(value)) }
}
