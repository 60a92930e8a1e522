package import StrataDomain

extension FieldError {
    package var detail: UserMessage.Detail {
        UserMessage.Detail(field: field, row: row, record: record, text: reason.wording)
    }
}

extension [FieldError] {
    /// The message that a form shows next to each field, by field name. Only a field's first error is used.
    var byField: [String: String] { Dictionary(map { ($0.field, $0.reason.wording) }) { first, _ in first } }
}

extension FieldClash {
    var detail: UserMessage.Detail {
        let versions = ["base “\(base)”", mine.map { "mine “\($0)”" }, "theirs “\(theirs)”"]
        let remark = (addOn?.value as? any Worded)?.wording ?? ""
        let text = versions.compactMap { $0 }.joined(separator: ", ") + remark
        return UserMessage.Detail(field: field, row: nil, record: nil, text: text)
    }
}

extension ValidationError {
    /// Turns a validation error into a message for the user.
    package var wording: String {
        switch self {
        case .required: "A value is required."
        case .tooShort(let minimum): "Use at least \(minimum) characters."
        case .tooLong(let maximum): "Use at most \(maximum.grouped) characters."
        case .tooMany(let maximum): "Use at most \(maximum)."
        case .tooLarge(let bytes): "It is over the limit of \(bytes.asBytes)."
        case .notAWholeNumber(let range):
            "Use a whole number from \(range.lowerBound.grouped) to \(range.upperBound.grouped)."
        case .notOneOf(let choices): "Use one of: \(choices.joined(separator: ", "))."
        case .notAnEmail: "That is not an email address."
        case .doesNotMatch: "The two passwords differ."
        case .notAnID: "That is not an id."
        case .notAURL: "Use an http or https URL with no user, password or query, such as https://host/api/v1."
        case .notADigest: "Use the SHA-256 digest of the public key, in hex or base64."
        case .taken: "That is in use already."
        case .notAPrice: "That is not a price. Write it as 19.90."
        case .priceOutOfRange: "Use a price from 0 to 999,999,999.99."
        case .tooManyDecimals: "Use at most two decimals."
        case .ambiguousNumber(let text):
            "\(text) is ambiguous: the separator could mean thousands or decimals. Write \(text.filter(\.isNumber)), or use two decimals."
        case .notSendable: "The value has a character that cannot be sent in a URL or a header."
        case .sharedValue(let count):
            "\(count.grouped) records have that value, so it could mean any of them. Use an id."
        case .refusedByServer(let reason): reason ?? "The server refused it, and gave no reason."
        case .tooLargeForServer: "It is too large for the server."
        case .notKept(let value): "The server did not keep “\(value)”."
        case .breaksRule(let sentence): sentence

        case .other(let reason): (reason.value as? any Worded)?.wording ?? "\(reason.value)"
        }
    }
}

/// Make the value inside an `OtherReason` conform to this protocol to give it a message.
package protocol Worded {
    /// - Returns: A sentence for the user.
    var wording: String { get }
}
