/// What is wrong with a file to import, or with one of its rows.
public enum FileFault: Hashable, Sendable {
    case notText(encoding: String)
    case unknownEncoding(String)
    case noHeader
    case repeatedColumn
    case missingColumn
    case strayCells
    case splitPrice
    case brokenQuotes
    case spreadsheetFormat
    case notJSON
    case notAJSONArray
    case notPlainValue
    case tooManyCells(maximum: Int)
    case tooManyRows(maximum: Int)
    case cellTooLarge(bytes: Int)
    case repeated(firstRow: Int)
    case takesUpLines(ClosedRange<Int>)
    /// Quotes have joined these lines into one cell, though they look like rows.
    case joinedLines(ClosedRange<Int>)
    /// The file has this many invalid rows, which is more than the list of faults names.
    case tooManyFaults(rows: Int)
    /// A cell that is refused for this reason, and the number of rows that have the same cell in that column.
    case badCell(String, rows: Int, reason: ValidationError)
    /// Nothing in the date's column shows whether the day or the month comes first.
    case ambiguousDate
    case shortYear
    case shortenedNumber
    case noSuchColumn(String, among: [String])
    case idWithoutOrigin
    case foreignReference
    case otherCollection
    case recordGone
    case staleVersion
    case noVersion
    case hasUnsentWrites
    case looksLikeTotal
}

extension ValidationError {
    /// Wraps a file's fault as the reason of a `FieldError`.
    public static func file(_ fault: FileFault) -> ValidationError { .other(OtherReason(fault)) }

    /// The reason itself, without the cell that `FileFault.badCell` adds to it.
    public var cause: ValidationError { if case .badCell(_, _, let reason) = fileFault { reason } else { self } }

    /// The fault that `file(_:)` wrapped. Nil for any other reason.
    public var fileFault: FileFault? { if case .other(let reason) = self { reason.value as? FileFault } else { nil } }
}
