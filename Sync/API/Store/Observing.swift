/// Calls `read` now and after each change, and gives each result that differs from the one before.
func observing<Value: Equatable & Sendable>(
    _ changes: [AsyncStream<Void>], _ read: @escaping @Sendable () throws -> Value
) -> AsyncThrowingStream<Value, any Error> {
    let (values, output) = AsyncThrowingStream.makeStream(of: Value.self, bufferingPolicy: .bufferingNewest(1))
    let (requests, requester) = AsyncStream.makeStream(of: Void.self, bufferingPolicy: .bufferingNewest(1))
    requester.yield()
    let task = Task {
        await withTaskGroup(of: Void.self) { group in
            for stream in changes { group.addTask { for await _ in stream { requester.yield() } } }
            var last: Value?
            do {
                for await _ in requests {
                    let value = try await inBackground(read)
                    if exchange(&last, with: value) != value { output.yield(value) }
                }
            } catch { output.finish(throwing: error) }
            group.cancelAll()
        }
    }
    output.onTermination = { _ in task.cancel() }
    return values
}
