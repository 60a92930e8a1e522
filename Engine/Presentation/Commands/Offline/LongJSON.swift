import StrataTerminal

extension JSON {
    /// Writes a JSON object in parts, so that a long list is never fully in memory. The object starts with a list,
    /// whose values `fill` provides one by one, and ends with the members that `fill` returns.
    static func write(
        list key: String, to write: @escaping (JSON) -> Void, fill: ((JSON) -> Void) throws -> [(String, JSON)]
    ) rethrows {
        var part = "{\"\(key)\":["
        var separator = ""
        let rest = try fill { value in
            part += separator + value.text
            separator = ","
            guard part.utf8.count > 1 << 16 else { return }
            write(JSON(part: part))
            part = ""
        }
        write(JSON(part: part + (rest.isEmpty ? "]" : "],") + JSON(members: rest).text.dropFirst() + "\n"))
    }
}
