import Foundation
import StrataInfrastructure

/// Validates the fields of a request, and collects all the errors. `finish()` throws them together.
struct Form {
    let values: [String: DemoValue]
    private var errors: [Problem.Detail] = []

    init(_ values: [String: DemoValue]) { self.values = values }

    init(query: [String: String]) { values = query.mapValues(DemoValue.text) }

    init(json exchange: Exchange) throws(Problem) {
        guard let part = exchange.inBatch else {
            values = try exchange.json(limit: 1 << 20)
            return
        }
        guard let body = part.body else { throw Exchange.notJSON }
        values = body
    }

    mutating func refuse(_ field: String, _ code: String, _ text: String) {
        errors.append(Problem.Detail(field: field, code: code, text: text))
    }

    mutating func require(_ fields: String...) {
        for field in fields where values[field] == nil { refuse(field, "required", "This field is required.") }
    }

    /// Returns nil if the field is missing or invalid, or if it is null and `nullable` is true.
    mutating func text(_ field: String, length: ClosedRange<Int>, nullable: Bool = false) -> String? {
        switch values[field] {
        case nil: return nil
        case .null where nullable: return nil
        case .text(let text) where length.contains(text.unicodeScalars.count): return text
        case .text: refuse(field, "length", "Use \(length.lowerBound) to \(length.upperBound) characters.")
        default: refuse(field, "type", "This must be text.")
        }
        return nil
    }

    mutating func choice(_ field: String, of choices: [String], nullable: Bool = false) -> String? {
        guard let value = values[field], value != .null || !nullable else { return nil }
        if case .text(let text) = value, choices.contains(text) { return text }
        refuse(field, "choice", "Use one of: \(choices.joined(separator: ", ")).")
        return nil
    }

    /// Returns the field as text for the caller to parse. A client may send a number as a JSON number or a string.
    func numeral(_ field: String) -> String? {
        switch values[field] {
        case .text(let text): text
        case .number(let number): number.description
        default: nil
        }
    }

    mutating func integer(_ field: String, in range: ClosedRange<Int>) -> Int? {
        guard let value = values[field], value != .null else { return nil }
        if let number = numeral(field).flatMap({ Int($0) }), range.contains(number) { return number }
        refuse(field, "range", "Use a whole number from \(range.lowerBound) to \(range.upperBound).")
        return nil
    }

    func finish() throws(Problem) {
        if !errors.isEmpty { throw Problem(errors: errors) }
    }
}

extension Exchange {
    static let notJSON = Problem(400, "The body must be a JSON object of the right shape.")

    func json<Value: Decodable>(limit: Int) throws(Problem) -> Value {
        let body = try body(limit: limit)
        guard Self.isShallow(body), let value = try? JSONDecoder().decode(Value.self, from: Data(body)) else {
            throw Self.notJSON
        }
        return value
    }

    /// Rejects deeply nested JSON. `JSONDecoder` is recursive, and the web server's threads have small stacks.
    private static func isShallow(_ json: [UInt8]) -> Bool {
        var depth = 0
        var isInString = false
        var isEscaped = false
        for byte in json {
            switch Unicode.Scalar(byte) {
            case "\0": return false
            case _ where isEscaped: isEscaped = false
            case "\\": isEscaped = true
            case "\"": isInString.toggle()
            case "[", "{": depth += isInString ? 0 : 1
            case "]", "}": depth -= isInString ? 0 : 1
            default: break
            }
            if depth > 16 { return false }
        }
        return true
    }
}
