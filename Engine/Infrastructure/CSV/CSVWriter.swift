/// Writes CSV with RFC 4180 quoting. Every field is quoted.
public enum CSVWriter {
    /// Appends one record, which ends with a line feed alone. A record with no fields appends nothing.
    public static func append(_ record: [String], delimiter: UInt8, to output: inout [UInt8]) {
        for (index, field) in record.enumerated() {
            append(field, endingWith: index == record.count - 1 ? UInt8(ascii: "\n") : delimiter, to: &output)
        }
    }

    /// Appends one field, and the delimiter or line break after it.
    public static func append(_ field: String, endingWith end: UInt8, to output: inout [UInt8]) {
        let quote = UInt8(ascii: "\"")
        var field = field
        output.append(quote)
        field.withUTF8 { bytes in
            guard bytes.contains(quote) else { return output.append(contentsOf: bytes) }
            for byte in bytes { output += byte == quote ? [quote, quote] : [byte] }
        }
        output.append(quote)
        output.append(end)
    }
}
