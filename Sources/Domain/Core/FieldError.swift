/// The name of something that a user fills in. It is open, since a server may name a field that Strata does not know.
public struct Field: Hashable, Sendable {
    public let name: String

    public init(_ name: String) { self.name = name }

    public static let email = Field("email")
    public static let username = Field("username")
    public static let password = Field("password")
    public static let currentPassword = Field("current_password")
    public static let repeatedPassword = Field("repeat")
    public static let name = Field("name")
    public static let bio = Field("bio")
    public static let id = Field("id")
    public static let file = Field("file")
    public static let url = Field("url")
    /// The input as a whole.
    public static let request = Field("request")
}

/// Why a value was refused.
public enum ValidationError: Error, Equatable, Sendable {
    case required
    case tooShort(minimum: Int)
    case tooLong(maximum: Int)
    case tooMany(maximum: Int)
    case tooLarge(bytes: Int)
    case notAWholeNumber(in: ClosedRange<Int>)
    case notOneOf([String])
    case notAnEmail, doesNotMatch, notAnID, notAPicture, notAURL, notAName, notAPin, notAHeader, taken
    case notAPrice, priceOutOfRange, tooManyDecimals
    case ambiguousPrice(String)
    case notInConflict, builtIn, notSendable

    // Faults of an imported file.
    case notText(encoding: String)
    case unknownEncoding(String)
    case noHeader, repeatedColumn, strayCells, brokenQuotes, notJSON, notAJSONArray, notPlainValue
    case missingColumn, splitPrice, spreadsheetFormat
    case tooManyCells(maximum: Int)
    case repeatedName(firstRow: Int)
    case sharedName(byItems: Int)
    case tooManyRows(maximum: Int)
    case cellTooLarge(bytes: Int)
    case repeatedID(firstRow: Int)
    case idWithoutOrigin, itemGone, staleVersion, hasUnsentWrites, looksLikeTotal

    /// The server refused the value, in its own words if it gave any.
    case refusedByServer(String?)
}

/// One bad field. `row` is set when the field is a cell of an imported file.
public struct FieldError: Equatable, Sendable {
    public let field: Field
    public let reason: ValidationError
    public var row: Int?

    public init(_ field: Field, _ reason: ValidationError, row: Int? = nil) {
        self.field = field
        self.reason = reason
        self.row = row
    }
}
