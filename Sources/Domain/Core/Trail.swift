import Synchronization

/// The notes that are taken where a failure is made or changes its type. The `why` command prints them.
public final class Trail: Sendable {
    /// The layers that a failure passes, from the lowest up.
    public enum Layer: String, Codable, Sendable {
        case infrastructure, data, domain, presentation
    }

    /// What one layer saw, what it made of that, and where. The file is empty if it only passed the failure on.
    public struct Step: Equatable, Codable, Sendable {
        /// The layer that took the note.
        public let layer: Layer
        /// What reached the layer, in words.
        public let saw: String
        /// What the layer made of it, in words.
        public let made: String
        /// As `#fileID` gives it. Empty if the layer only passed the failure on.
        public let file: String
        /// The line in `file`, or 0 where that is empty.
        public let line: Int
    }

    /// The trail of the user's command. Background work has none, so it can never replace the user's notes.
    @TaskLocal public static var current: Trail?

    private let notes = Mutex<[Step]>([])
    private let lastRequest = Mutex<(file: String, line: Int)?>(nil)

    /// Begins empty. It takes notes while it is `current`.
    public init() {}

    /// The notes on the latest failure, oldest first.
    public var steps: [Step] { notes.withLock { $0 } }

    /// Adds a step. A note from Infrastructure begins a new failure, which replaces any that was recovered from.
    public static func record(_ layer: Layer, saw: String, made: String, file: String = #fileID, line: Int = #line) {
        if !file.isEmpty { Trace.record("\(layer)", made, file: file, line: line) }
        current?.notes.withLock { steps in
            if layer == .infrastructure || steps.count > 20 { steps = [] }
            steps.append(Step(layer: layer, saw: saw, made: made, file: file, line: line))
        }
    }
}

// A repository needs no code for `why`. `APIClient` records the line of each request, and a view model attributes any
// error that has no step of its own to the last of those lines.
extension Trail {
    package static func recordRequest(file: String, line: Int) { current?.lastRequest.withLock { $0 = (file, line) } }

    package static func forgetRequest() { current?.lastRequest.withLock { $0 = nil } }

    package static func recordIfUnexplained(_ error: AppError) {
        guard let current, let request = current.lastRequest.withLock({ $0 }) else { return }
        let last = current.steps.last
        if case .addOn = error { return }
        guard last?.made.hasSuffix(error.summary) != true else { return }
        let made = "AppError.\(error.summary), thrown by the repository or its use case after this request"
        record(.data, saw: last?.made ?? "a successful reply", made: made, file: request.file, line: request.line)
    }
}

extension AppError {
    /// The error as it is spelled in code, without type names or the user's values.
    public var summary: String {
        switch self {
        case .invalidInput(let errors): "invalidInput(\(errors.prefix(5).map(\.field).joined(separator: ", ")))"
        case .partlySaved(let errors): "partlySaved(\(errors.prefix(5).map(\.field).joined(separator: ", ")))"
        case .conflict(.changedElsewhere): "conflict(.changedElsewhere)"
        case .outcomeUnknown(let cause): "outcomeUnknown(\(cause.summary))"
        case .custom(let code): "custom(\(code.name))"
        case .addOn(let error): error.base.summary
        default: String(describing: self).withoutTypeNames
        }
    }
}

extension String {
    /// `notFound(StrataDomain.AppError.Resource.route)` becomes `notFound(.route)`.
    fileprivate var withoutTypeNames: String {
        let pieces = split(separator: "StrataDomain.", omittingEmptySubsequences: false)
        return pieces.dropFirst().reduce(String(pieces[0])) { text, piece in
            let lastDot = piece.prefix { $0.isLetter || $0 == "." }.lastIndex(of: ".")
            return text + piece[(lastDot ?? piece.startIndex)...]
        }
    }
}
