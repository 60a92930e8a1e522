import Foundation

/// The notes that each layer makes while a failure passes through it. The `why` command prints them.
public final class Trail: Sendable {
    public enum Layer: String, Sendable {
        case infrastructure, data, domain, presentation
    }

    /// What one layer saw, what it made of that, and where.
    public struct Step: Equatable, Sendable {
        public let layer: Layer
        public let saw: String
        public let made: String
        public let file: String
        public let line: Int

        public init(_ layer: Layer, saw: String, made: String, file: String, line: Int) {
            self.layer = layer
            self.saw = saw
            self.made = made
            self.file = file
            self.line = line
        }
    }

    /// The trail of the user's command. Background work has none, so it can never replace the user's notes.
    @TaskLocal public static var current: Trail?

    private let notes = Locked<[Step]>([])

    public init() {}

    public var steps: [Step] { notes.value }

    /// Adds a step. A note from Infrastructure begins a new failure, which replaces any that was recovered from.
    public static func note(_ layer: Layer, saw: String, made: String, file: String = #fileID, line: Int = #line) {
        current?.notes.update { steps in
            if layer == .infrastructure || steps.count > 20 { steps = [] }
            steps.append(Step(layer, saw: saw, made: made, file: file, line: line))
        }
    }
}

extension AppError {
    /// Notes that this error left a use case, and returns it for throwing.
    public func noted(function: String = #function, file: String = #fileID, line: Int = #line) -> AppError {
        Trail.note(.domain, saw: function, made: summary, file: file, line: line)
        return self
    }

    /// The error as it is spelled in code, without module names or the values of whole items.
    public var summary: String {
        switch self {
        case .invalidInput(let errors): "invalidInput(\(errors.prefix(5).map(\.field.name).joined(separator: ", ")))"
        case .conflict(.importedRows(let errors)): "conflict(.importedRows(\(errors.count)))"
        case .conflict(.overtaken(_, let theirs)): "conflict(.overtaken(\(theirs == nil ? "deleted" : "edited")))"
        case .decoding(.unreadableItems(let rows)): "decoding(.unreadableItems(\(rows.count)))"
        case .outcomeUnknown(let cause, _): "outcomeUnknown(\(cause?.summary ?? "earlier"))"
        default:
            String(describing: self).split(separator: "Domain.", omittingEmptySubsequences: false).enumerated()
                .map { $0 == 0 ? String($1) : "." + $1.drop { !$0.isLowercase }.afterTypeNames }.joined()
        }
    }
}

extension Substring {
    /// "ppError.Resource.item(1)" gives "item(1)".
    fileprivate var afterTypeNames: Substring {
        let path = prefix { $0.isLetter || $0 == "." }
        return path.lastIndex(of: ".").map { self[index(after: $0)...] } ?? self
    }
}
