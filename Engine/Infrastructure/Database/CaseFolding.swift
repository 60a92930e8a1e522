import StrataCSQLite
package import StrataInfrastructure

extension Database {
    /// Replaces `LIKE`, `lower`, `upper` and `NOCASE` on this connection. SQLite's built-in versions handle only ASCII
    /// letters.
    package func defineUnicodeCase() throws(StorageError) {
        typealias Call = @convention(c) (OpaquePointer?, Int32, UnsafeMutablePointer<OpaquePointer?>?) -> Void
        let like: Call = { context, count, values in
            guard let pattern = text(values?[0]), let subject = text(values?[1]) else {
                return sqlite3_result_null(context)
            }
            let escape = count > 2 ? text(values?[2])?.folded.unicodeScalars.first?.value : nil
            sqlite3_result_int(context, sqlite3_strlike(pattern.folded, subject.folded, escape ?? 0) == 0 ? 1 : 0)
        }
        let lower: Call = { context, _, values in setResult(of: context, to: text(values?[0])?.lowercased()) }
        let upper: Call = { context, _, values in setResult(of: context, to: text(values?[0])?.uppercased()) }
        for (name, count, call) in [
            ("like", Int32(2), like), ("like", 3, like), ("lower", 1, lower), ("upper", 1, upper),
        ] {
            try check(
                sqlite3_create_function_v2(
                    handle, name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nil, call, nil, nil, nil))
        }
        try check(
            sqlite3_create_collation(handle, "NOCASE", SQLITE_UTF8, nil) { _, leftCount, left, rightCount, right in
                let one = String(decoding: UnsafeRawBufferPointer(start: left, count: Int(leftCount)), as: UTF8.self)
                    .folded
                let other = String(
                    decoding: UnsafeRawBufferPointer(start: right, count: Int(rightCount)), as: UTF8.self
                ).folded
                return one == other ? 0 : one < other ? -1 : 1
            })
    }
}

/// Nil for NULL.
private func text(_ value: OpaquePointer?) -> String? { sqlite3_value_text(value).map { String(cString: $0) } }

private func setResult(of context: OpaquePointer?, to text: String?) {
    guard let text else { return sqlite3_result_null(context) }
    sqlite3_result_text(context, text, Int32(text.utf8.count), copying)
}
