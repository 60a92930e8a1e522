import Synchronization

/// One command's way down the layers and back, which the `trace` command prints. The notes are taken where calls pass
/// anyway, with the caller's file and line. They name what was called, and hold no header or body.
package final class Trace: Sendable {
    package struct Step: Equatable, Sendable {
        /// Such as "view model" or "request".
        package let part: String
        package let text: String
        package let file: String
        package let line: Int
    }

    /// Nil unless the command is traced.
    @TaskLocal package static var current: Trace?

    private static let mostSteps = 200
    private let notes = Mutex<(steps: [Step], leftOut: Int)>(([], 0))

    package init() {}

    package var steps: [Step] { notes.withLock { $0.steps } }
    /// How many came after those.
    package var leftOut: Int { notes.withLock { $0.leftOut } }

    package static func record(
        _ part: String, _ text: @autoclosure () -> String, file: String = #fileID, line: Int = #line
    ) {
        guard let current else { return }
        let step = Step(part: part, text: text(), file: file, line: line)
        current.notes.withLock {
            if $0.steps.count < mostSteps { $0.steps.append(step) } else { $0.leftOut += 1 }
        }
    }
}
