/// Collects every bad field of a form, so that the user hears of them all at once.
/// Lengths count Unicode code points, as servers do.
public struct Validation {
    /// In the order in which they were found.
    public private(set) var errors: [FieldError] = []

    /// Runs `checks` at once. It throws nothing: read `errors`, or use `validate`.
    public init(_ checks: (inout Validation) -> Void = { _ in }) { checks(&self) }

    /// Takes in errors that were found elsewhere.
    public mutating func add(_ new: [FieldError]) { errors += new }

    /// Adds an error for `field` unless the condition holds. Only then is `reason` worked out.
    public mutating func require(_ holds: Bool, _ field: String, else reason: @autoclosure () -> ValidationError) {
        if !holds { errors.append(FieldError(field, reason())) }
    }

    mutating func require(_ number: Int, _ field: String, in range: ClosedRange<Int>) {
        require(range.contains(number), field, else: .notAWholeNumber(in: range))
    }

    package mutating func limit(_ text: String, _ field: String, to maximum: Int) {
        require(text.unicodeScalars.count <= maximum, field, else: .tooLong(maximum: maximum))
    }

    /// An id becomes one segment of a path, where these three would name something else however they are escaped.
    package mutating func id(_ text: String) {
        require(!["", ".", ".."].contains(text), "id", else: .notAnID)
    }

    /// Reads a whole number. Returns nil when there is no text, or it is no such number.
    package mutating func number(_ text: String?, _ field: String, in range: ClosedRange<Int>) -> Int? {
        guard let text else { return nil }
        do { return try Int(typed: text, in: range) } catch { errors.append(FieldError(field, error)) }
        return nil
    }
}

/// Runs `checks`, and throws `invalidInput` with everything that they found.
public func validate(
    function: String = #function, file: String = #fileID, line: Int = #line, _ checks: (inout Validation) -> Void
) throws(AppError) {
    if file.hasSuffix("UseCase.swift") { Trace.record("use case", function, file: file, line: line) }
    let errors = Validation(checks).errors
    guard !errors.isEmpty else { return }
    let error = AppError.invalidInput(errors)
    Trail.record(.domain, saw: "the input", made: error.summary, file: file, line: line)
    throw error
}
