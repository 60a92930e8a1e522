/// One bad field. `row` is set when the field is a cell of an imported file.
public struct FieldError: Equatable, Sendable {
    /// Stands for the input as a whole, in place of a field's name.
    public static let wholeInput = "request"

    /// The field's name, or `wholeInput`.
    public var field: String
    /// Why its value was refused.
    public let reason: ValidationError
    /// Nil unless the field is a cell of an imported file.
    public var row: Int?
    /// The title of the field's record, where many are written at once.
    public var record: String?

    /// `record` begins as nil.
    public init(_ field: String, _ reason: ValidationError, row: Int? = nil) {
        self.field = field
        self.reason = reason
        self.row = row
    }
}

/// Why a value was refused.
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
    /// The server refused the value, in its own words if it gave any.
    case refusedByServer(String?)
    case tooLargeForServer
    /// The server answered as if this value had not been sent.
    case notKept(String)
    /// For a rule that no other case fits. The sentence is shown as it is.
    case breaksRule(String)

    /// A reason of a module that builds on this one. That module words it too.
    case other(OtherReason)
}

/// A reason that `ValidationError` does not list.
public struct OtherReason: Hashable, Sendable {
    /// The other module's own value, which that module casts back to word it.
    public let value: any Hashable & Sendable

    /// Wraps a value of any type, usually a case of the module's own enum.
    public init(_ value: some Hashable & Sendable) { self.value = value }

    /// Compares the wrapped values, as `AnyHashable` does.
    public static func == (left: Self, right: Self) -> Bool { AnyHashable(left.value) == AnyHashable(right.value) }

    /// Hashes the wrapped value.
    public func hash(into hasher: inout Hasher) { hasher.combine(AnyHashable(value)) }
}
