import StrataCSQLite

extension Database {
    /// Gets each argument's bytes. NULL has none.
    public typealias Function = @Sendable ([UnsafeRawBufferPointer]) -> SQLValue

    private final class Box {
        let function: Function

        init(_ function: @escaping Function) { self.function = function }
    }

    /// Lets this connection's queries call a function, whose result must follow from its arguments alone.
    public func define(_ name: String, arguments: Int32, _ function: @escaping Function) throws(StorageError) {
        let call: @convention(c) (OpaquePointer?, Int32, UnsafeMutablePointer<OpaquePointer?>?) -> Void = {
            context, count, values in
            let arguments = UnsafeBufferPointer(start: values, count: Int(count)).map {
                UnsafeRawBufferPointer(start: sqlite3_value_blob($0), count: Int(sqlite3_value_bytes($0)))
            }
            switch Unmanaged<Box>.fromOpaque(sqlite3_user_data(context)).takeUnretainedValue().function(arguments) {
            case .integer(let number?): sqlite3_result_int64(context, Int64(number))
            case .text(let text?): sqlite3_result_text(context, text, Int32(text.utf8.count), copying)
            case .blob(let bytes?): sqlite3_result_blob(context, bytes, Int32(bytes.count), copying)
            case .integer(nil), .text(nil), .blob(nil): sqlite3_result_null(context)
            }
        }
        let release: @convention(c) (UnsafeMutableRawPointer?) -> Void = {
            if let box = $0 { Unmanaged<Box>.fromOpaque(box).release() }
        }
        let box = Unmanaged.passRetained(Box(function)).toOpaque()
        let flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC
        try check(sqlite3_create_function_v2(handle, name, arguments, flags, box, call, nil, nil, release))
    }
}
