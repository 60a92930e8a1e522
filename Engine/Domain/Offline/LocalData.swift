/// What is kept on this machine for one account, or for all the accounts of one server. Each method throws `storage`.
public protocol LocalData: Sendable {
    /// Runs `work` while no task or process can add a write.
    /// - Returns: What `work` returns.
    func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value
    /// - Returns: The number of writes that the server has not confirmed.
    func unsentCount() throws(AppError) -> Int
    func erase() throws(AppError)
}

extension LocalData {
    /// Erases the data, and runs `more` before any other writer can continue. Throws if there are unsent writes, unless
    /// `discardingUnsent` is true.
    func erase<Value>(discardingUnsent: Bool, then more: () throws(AppError) -> Value) throws(AppError) -> Value {
        try withoutWriters { () throws(AppError) in
            let unsent = discardingUnsent ? 0 : try unsentCount()
            guard unsent == 0 else { throw .engine(.unsentWrites(unsent)) }
            try erase()
            return try more()
        }
    }
}
