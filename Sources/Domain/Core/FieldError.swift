/// One bad field. `row` is set when the field is a cell of an imported file.
public struct FieldError: Equatable, Sendable {
    /// Stands for the input as a whole, in place of a field's name.
    public static let wholeInput = "request"
    /// More errors than this help no one, and would cost memory.
    static let mostNamed = 1_000

    public let field: String
    public let reason: ValidationError
    public var row: Int?
    /// The title of the field's record, where many are written at once.
    public var record: String?

    public init(_ field: String, _ reason: ValidationError, row: Int? = nil) {
        self.field = field
        self.reason = reason
        self.row = row
    }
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
    case notAnEmail, doesNotMatch, notAnID, notADate, notAURL, notADigest, notSendable, taken
    case notAPrice, priceOutOfRange, tooManyDecimals
    case ambiguousNumber(String)
    case sharedValue(byRecords: Int)
    /// The server refused the value, in its own words if it gave any.
    case refusedByServer(String?)
    case tooLargeForServer
    /// The server answered as if this value had not been sent.
    case notKept(String)
    /// This value was queued by a build in which the field had another name or type.
    case noLongerFits(String)

    // Breaches of a collection's own rules.
    case cannotChange(from: String, to: String)
    case lockedWhile(field: String, is: String)
    /// For a rule that no other case fits. The sentence is shown as it is.
    case breaksRule(String)

    case notAPicture
    case notAName, notAHeader, builtIn
    case notForAPI(String)
    case notAnAmount, setAndAdjusted

    case notInConflict
    case notAComparison([String])
    case joinedConditions
    case tooManyConditions(maximum: Int)
    /// A reference leads to no record. The text is that record's title if it is known, or else its id.
    case noSuchRecord(String)

    case notText(encoding: String)
    case unknownEncoding(String)
    case noHeader, repeatedColumn, missingColumn, strayCells, splitPrice, brokenQuotes, spreadsheetFormat
    case notJSON, notAJSONArray, notPlainValue
    case tooManyCells(maximum: Int)
    case tooManyRows(maximum: Int)
    case cellTooLarge(bytes: Int)
    case repeated(firstRow: Int)
    case takesUpLines(ClosedRange<Int>)
    /// Quotes have joined these lines into one cell, though they look like rows.
    case joinedLines(ClosedRange<Int>)
    case tooManyFaults(maximum: Int)
    case noSuchColumn(String, among: [String])
    case idWithoutOrigin, foreignReference, otherCollection
    case recordGone, staleVersion, noVersion, hasUnsentWrites, looksLikeTotal
}
