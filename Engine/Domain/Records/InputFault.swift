/// The engine's own reasons for rejecting a user's input.
public enum InputFault: Hashable, Sendable {
    case notADate
    case notATime
    /// This local time does not exist, because the clocks go forward, as when daylight saving time starts.
    case skippedTime
    /// This local time occurs twice, because the clocks go back. The texts give both times with their UTC offsets.
    case repeatedTime([String])
    case notADecimal(places: Int)
    case ambiguousComma(String)
    case readOnly
    case cannotChange(from: String, to: String)
    case lockedWhile(field: String, is: String)
    /// The field's current value is not stored, because the record was stored before the field was added.
    case valueNotKnown
    /// `count` records have the typed name. `candidates` describes the first few, each by its id and some values.
    case sharedName(count: Int, candidates: [String])
    /// The query is invalid. The text is SQLite's error message.
    case badSQL(String)
    case notAQuery
    /// The query has a parameter with this name.
    case sqlParameter(String)
    /// The query compares a time with this text, which is not a time, or contains this date without quotes.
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
    /// The referenced record does not exist. The text is the record's title if that is known, or else its id.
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
    /// Parses a time that a user entered. Converts a `LocalTime.Fault` to a `ValidationError`.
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
    /// The error for a rule that forbids changing a field from `old` to `new`.
    public static func cannotChange(from old: String, to new: String) -> Self {
        .input(.cannotChange(from: old, to: new))
    }

    /// The error for a rule that forbids any change while another field has this value.
    public static func lockedWhile(field: String, is value: String) -> Self {
        .input(.lockedWhile(field: field, is: value))
    }
}

extension FieldError {
    /// The approximate maximum number of errors in one report. A longer list would not help the user, and would cost
    /// memory.
    static let mostNamed = 1_000
}
