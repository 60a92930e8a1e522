import Synchronization

/// Records each place where an error is created or converted to another type, for the `why` command to print.
public final class Trail: Sendable {
    /// The layers that an error passes through, from the lowest to the highest.
    public enum Layer: String, Codable, Sendable {
        case infrastructure, data, domain, presentation
    }

    /// Describes how one layer handled the error, and where in the source code.
    public struct Step: Equatable, Codable, Sendable {
        public let layer: Layer
        /// A description of the input or error that the layer received.
        public let saw: String
        /// A description of the error or message that the layer produced.
        public let made: String
        /// The `#fileID` of the code. Empty if the layer only passed the error on unchanged.
        public let file: String
        /// The line in `file`, or 0 if `file` is empty.
        public let line: Int
    }

    /// The trail of the user's command. Background work has no trail, so it can never overwrite the command's steps.
    @TaskLocal public static var current: Trail?

    private let recordedSteps = Mutex<[Step]>([])
    private let lastRequest = Mutex<(file: String, line: Int)?>(nil)

    public init() {}

    /// The steps of the latest error, oldest first.
    public var steps: [Step] { recordedSteps.withLock { $0 } }

    /// Adds a step to the current trail. A step from Infrastructure starts a new error, so it removes the steps of any
    /// earlier error that the app recovered from.
    public static func record(_ layer: Layer, saw: String, made: String, file: String = #fileID, line: Int = #line) {
        if !file.isEmpty { Trace.record("\(layer)", made, file: file, line: line) }
        current?.recordedSteps.withLock { steps in
            if layer == .infrastructure || steps.count > 20 { steps = [] }
            steps.append(Step(layer: layer, saw: saw, made: made, file: file, line: line))
        }
    }
}

// A repository needs no extra code to support `why`. `APIClient` records the source line of each request. If a view
// model catches an error that has no step, it adds a step that points at the line of the last request.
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
    /// The error as it is written in code, without type names or any values that the user entered.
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
