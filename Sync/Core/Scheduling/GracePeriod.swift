/// Runs `work`. If the calling task is cancelled, `work` is cancelled only after `period`.
///
/// A write that is cancelled halfway has an unknown outcome. A short wait usually avoids that.
package func withGracePeriod<Value: Sendable>(
    _ period: Duration, _ work: @escaping @Sendable () async throws -> Value
) async throws -> Value {
    let task = Task(operation: work)
    return try await withTaskCancellationHandler {
        try await task.value
    } onCancel: {
        Task {
            try? await Task.sleep(for: period)
            task.cancel()
        }
    }
}
