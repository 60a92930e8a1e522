import Foundation

/// The limits on what a user may enter. Lengths count Unicode code points, as servers do.
public enum Limits {
    public static let name = 200
    public static let description = 10_000
    public static let tags = 20
    public static let tag = 50
    public static let shortestPassword = 8
    public static let pageSize = 1_000
    public static let pictureBytes = 20 << 20
    public static let importedRows = 1_000_000
    public static let importedFieldBytes = 1 << 20
    public static let importedObjectBytes = 4 << 20
    public static let importedFileBytes = 1 << 30
}

/// Collects every bad field of a form, so that the user hears of them all at once.
struct Validation {
    private(set) var errors: [FieldError] = []

    mutating func require(_ holds: Bool, _ field: Field, else reason: @autoclosure () -> ValidationError) {
        if !holds { errors.append(FieldError(field, reason())) }
    }

    mutating func limit(_ text: String, _ field: Field, to maximum: Int) {
        require(text.unicodeScalars.count <= maximum, field, else: .tooLong(maximum: maximum))
    }

    mutating func name(_ text: String) {
        require(!text.isEmpty, .name, else: .required)
        limit(text, .name, to: Limits.name)
    }

    mutating func email(_ text: String) {
        let parts = text.split(separator: "@", omittingEmptySubsequences: false)
        let isEmail = parts.count == 2 && !parts.contains("") && !text.contains(where: \.isWhitespace)
        require(isEmail, .email, else: text.isEmpty ? .required : .notAnEmail)
    }

    mutating func newPassword(_ password: Password, repeated: Password) {
        let minimum = Limits.shortestPassword
        require(password.revealed.unicodeScalars.count >= minimum, .password, else: .tooShort(minimum: minimum))
        require(password == repeated, .repeatedPassword, else: .doesNotMatch)
    }

    /// An id becomes one segment of a path, where these three would name something else however they are escaped.
    mutating func id(_ text: String) {
        require(!["", ".", ".."].contains(text), .id, else: .notAnID)
    }

    /// Reads a whole number, or gives nil when there is no text or it is no such number.
    mutating func number(_ text: String?, _ field: Field, in range: ClosedRange<Int>) -> Int? {
        guard let text else { return nil }
        if let number = Int(text), range.contains(number) { return number }
        errors.append(FieldError(field, .notAWholeNumber(in: range)))
        return nil
    }
}

/// Runs `checks`, and throws every fault that they found.
func validate(
    function: String = #function, file: String = #fileID, line: Int = #line, _ checks: (inout Validation) -> Void
) throws(AppError) {
    var validation = Validation()
    checks(&validation)
    guard !validation.errors.isEmpty else { return }
    throw AppError.invalidInput(validation.errors).noted(function: function, file: file, line: line)
}

extension StringProtocol {
    /// The text without the spaces and line breaks around it.
    public var trimmed: String {
        guard let start = firstIndex(where: { !$0.isWhitespace }), let end = lastIndex(where: { !$0.isWhitespace })
        else { return "" }
        return String(self[start...end])
    }
}
