import Synchronization

/// Records the path of one command through the layers, for the `trace` command to print.
///
/// Shared code that every call passes through records the steps, with the caller's file and line. A step names what was
/// called, and never contains a header or a body.
package final class Trace: Sendable {
    package struct Step: Equatable, Sendable {
        /// The part of the app that the step belongs to, such as "view model" or "request".
        package let part: String
        package let text: String
        package let file: String
        package let line: Int
    }

    /// The trace of the current command. Nil unless the command runs under `trace`.
    @TaskLocal package static var current: Trace?

    private static let maxSteps = 200
    private let recorded = Mutex<(steps: [Step], leftOut: Int)>(([], 0))

    package init() {}

    package var steps: [Step] { recorded.withLock { $0.steps } }
    /// The number of steps that were dropped because the trace was full.
    package var leftOut: Int { recorded.withLock { $0.leftOut } }

    package static func record(
        _ part: String, _ text: @autoclosure () -> String, file: String = #fileID, line: Int = #line
    ) {
        guard let current else { return }
        let step = Step(part: part, text: text(), file: file, line: line)
        current.recorded.withLock {
            if $0.steps.count < maxSteps { $0.steps.append(step) } else { $0.leftOut += 1 }
        }
    }
}
