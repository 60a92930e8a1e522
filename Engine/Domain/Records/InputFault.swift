/// The engine's own reasons for refusing what was typed.
public enum InputFault: Hashable, Sendable {
    case notADate
    case notATime
    /// The clock is put forward past this local time.
    case skippedTime
    /// The clock is put back, and shows this local time twice. The texts tell the two apart.
    case repeatedTime([String])
    case notADecimal(places: Int)
    case ambiguousComma(String)
    case readOnly
    case cannotChange(from: String, to: String)
    case lockedWhile(field: String, is: String)
    /// The stored record is older than its field.
    case valueNotKnown
    /// This many records have the name. Each of the first few is given as its id and some of its values.
    case sharedName(count: Int, candidates: [String])
    /// In SQLite's words.
    case badSQL(String)
    case notAQuery
    /// The query has a parameter with this name.
    case sqlParameter(String)
    /// The query compares a time with this, or has this date without quotes.
    case notATimeInSQL(String)
    case queryTooLarge
    case notAPicture
    case notAName
    case notAHeader
    case builtIn
    case notForAPI(String)
    case notAnAmount
    case setAndAdjusted
    case notInConflict
    case notAComparison([String])
    case joinedConditions
    case listAfterContains
    case tooManyConditions(maximum: Int)
    /// A reference leads to no record. The text is that record's title if it is known, or else its id.
    case noSuchRecord(String)
    /// This value was queued by a build in which the field had another name or type.
    case noLongerFits(String)
}

extension ValidationError {
    /// Wraps one of the engine's faults as the reason of a `FieldError`.
    public static func input(_ fault: InputFault) -> ValidationError { .other(OtherReason(fault)) }

    /// The fault that `input(_:)` wrapped. Nil for any other reason.
    public var inputFault: InputFault? {
        if case .other(let reason) = self { reason.value as? InputFault } else { nil }
    }
}

extension LocalTime {
    /// Reads a time that a user has entered, and gives any fault as the reason for a bad field.
    static func span(ofInput text: String) throws(ValidationError) -> Range<Timestamp> {
        do { return try LocalTime.system.span(typed: text) } catch {
            switch error {
            case .notATime: throw .input(.notATime)
            case .skippedTime: throw .input(.skippedTime)
            case .repeatedTime(let times): throw .input(.repeatedTime(times))
            }
        }
    }
}

extension ValidationError {
    /// For a rule that forbids this change of a field's value.
    public static func cannotChange(from old: String, to new: String) -> Self {
        .input(.cannotChange(from: old, to: new))
    }

    /// For a rule that forbids any change while another field has this value.
    public static func lockedWhile(field: String, is value: String) -> Self {
        .input(.lockedWhile(field: field, is: value))
    }
}

extension FieldError {
    /// A report lists about this many errors at most. More would help no one, and would cost memory.
    static let mostNamed = 1_000
}
