/// Collects the errors of all fields in a form, so that the user sees them together. Lengths are counted in Unicode
/// code points, as servers count them.
public struct Validation {
    /// The errors, in the order in which they were found.
    public private(set) var errors: [FieldError] = []

    /// Runs `checks` immediately, and does not throw. Read `errors` afterwards, or call `validate` instead.
    public init(_ checks: (inout Validation) -> Void = { _ in }) { checks(&self) }

    public mutating func add(_ new: [FieldError]) { errors += new }

    /// Adds an error for `field` if `condition` is false. `reason` is evaluated only in that case.
    public mutating func require(_ condition: Bool, _ field: String, else reason: @autoclosure () -> ValidationError) {
        if !condition { errors.append(FieldError(field, reason())) }
    }

    mutating func require(_ number: Int, _ field: String, in range: ClosedRange<Int>) {
        require(range.contains(number), field, else: .notAWholeNumber(in: range))
    }

    package mutating func limit(_ text: String, _ field: String, to maximum: Int) {
        require(text.unicodeScalars.count <= maximum, field, else: .tooLong(maximum: maximum))
    }

    /// Rejects "", "." and "..". An id becomes one segment of a URL path, and these three values would point to another
    /// resource, even if they were escaped.
    package mutating func id(_ text: String) {
        require(!["", ".", ".."].contains(text), "id", else: .notAnID)
    }

    /// Parses a whole number. Returns nil if `text` is nil. If the text is invalid, adds an error and returns nil.
    package mutating func number(_ text: String?, _ field: String, in range: ClosedRange<Int>) -> Int? {
        guard let text else { return nil }
        do { return try Int(typed: text, in: range) } catch { errors.append(FieldError(field, error)) }
        return nil
    }
}

/// Runs `checks`, and throws `invalidInput` with all the errors if there are any.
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
