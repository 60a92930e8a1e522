import Synchronization

/// Lets one task through at a time, in the order in which the tasks arrived. Waiting does not block a thread.
package final class TaskGate: Sendable {
    private struct State {
        var isTaken = false
        var waiting: [(id: String, resume: CheckedContinuation<Bool, Never>)] = []
    }

    private let state = Mutex(State())

    package init() {}

    /// Waits even if the task is cancelled. The task takes its place in the line before it leaves the caller's actor.
    package nonisolated(nonsending) func enter() async { _ = await wait(as: "", isCancellable: false) }

    /// - Throws: `CancellationError`, if the task is cancelled before its turn.
    package func enterUnlessCancelled() async throws {
        let id = uniqueID()
        let hasEntered = await withTaskCancellationHandler {
            await wait(as: id, isCancellable: true)
        } onCancel: {
            let waiter = state.withLock { state in
                state.waiting.firstIndex { $0.id == id }.map { state.waiting.remove(at: $0) }
            }
            waiter?.resume.resume(returning: false)
        }
        guard hasEntered else { throw CancellationError() }
    }

    package func leave() {
        let next = state.withLock { state in
            state.isTaken = !state.waiting.isEmpty
            return state.isTaken ? state.waiting.removeFirst() : nil
        }
        next?.resume.resume(returning: true)
    }

    private nonisolated(nonsending) func wait(as id: String, isCancellable: Bool) async -> Bool {
        let isFree = state.withLock { !exchange(&$0.isTaken, with: true) }
        if isFree { return true }
        return await withCheckedContinuation { continuation in
            let result: Bool? = state.withLock { state in
                if !exchange(&state.isTaken, with: true) { return true }
                if isCancellable, Task.isCancelled { return false }
                state.waiting.append((id, continuation))
                return nil
            }
            if let result { continuation.resume(returning: result) }
        }
    }
}
