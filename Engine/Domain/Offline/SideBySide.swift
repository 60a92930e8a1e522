import StrataDomain

extension Array where Element: Sendable {
    /// Runs `work` on all elements at once. One failure stops no other.
    /// - Returns: Each one's result, in their order.
    func sideBySide<Value: Sendable>(_ work: @escaping @Sendable (Element) async throws(AppError) -> Value) async
        -> [Result<Value, AppError>]
    {
        await withTaskGroup(of: (Int, Result<Value, AppError>).self) { group in
            for (index, element) in enumerated() {
                group.addTask { (index, await capture { () async throws(AppError) in try await work(element) }) }
            }
            var results: [(Int, Result<Value, AppError>)] = []
            for await result in group { results.append(result) }
            return results.sorted { $0.0 < $1.0 }.map(\.1)
        }
    }
}
