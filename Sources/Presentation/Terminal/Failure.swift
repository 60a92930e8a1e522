public import StrataDomain
public import StrataPresentation

/// An error as the shell prints it: a message, and advice on what to do next. A failure comes either from a
/// `UserMessage` or from a usage error, such as a missing argument.
public struct Failure: Error, View {
    package var text: String
    package var advice: String
    /// Nil for a usage error or an unexpected error, because neither comes from an `AppError`.
    package private(set) var message: UserMessage?
    /// The command that continues the failed work. Set this when running the failed command again would duplicate its
    /// writes.
    package var resumption: [String]?
    /// True if the command has already saved everything that it can, so `retry` has nothing to run.
    package var isFinal = false

    /// True for an error that is neither an `AppError` nor a usage error.
    private var isUnexpected = false

    /// Creates a usage error. `text` says what is wrong, and `advice` says what to do about it.
    public init(_ text: String, _ advice: String) {
        self.text = text
        self.advice = advice
    }

    /// Converts any error that a command has thrown.
    package init(_ error: any Error) {
        switch error {
        case let failure as Failure: self = failure
        case let error as AppError: self.init(UserMessage(recording: error))
        case is CancellationError: self.init(AppError.cancelled)
        case let message as UserMessage:
            self.init(message.text, message.advice)
            self.message = message
            if case .partlySaved = message.error { isFinal = true }
        default:
            self.init("The command failed: \(error).", "This is a bug in the command, and not a mistake in your input.")
            isUnexpected = true
        }
    }

    static var lineTooLong: Failure { Failure(UserMessage(.invalid("line", .tooLarge(bytes: Input.limit)))) }

    package var error: AppError? { message?.error }
    package var code: (name: String, status: Int32) { message?.code ?? (isUnexpected ? ("unknown", 1) : ("usage", 2)) }
    /// Replaces the underlying error and its details, but keeps `text` and `advice`.
    package mutating func restate(as error: AppError) {
        message = UserMessage(error)
    }

    private var details: [UserMessage.Detail] { message?.details ?? [] }

    /// Returns the message, a line for each invalid field, and the advice.
    public func lines(width: Int?) -> [Text] { lines(forPerson: false) }

    func lines(forPerson: Bool) -> [Text] {
        guard !details.isEmpty else { return [Text(text, .red) + " " + Text(advice)] }
        return [Text(text, .red)] + details.lines(forPerson: forPerson) + [Text(advice)]
    }

    /// The JSON that is printed to standard error with `--json`.
    public var json: JSON { ["error": body] }

    package var body: JSON {
        ["code": JSON(code.name), "message": JSON(text + " " + advice), "fields": JSON(details.map(\.json))]
    }
}

extension [UserMessage.Detail] {
    /// Returns one line for each detail for a script. For a person, rows with the same error share a line, and the list
    /// is shortened to fit one screen.
    package func lines(forPerson: Bool) -> [Text] {
        guard forPerson else { return map(\.line) }
        let groups = Dictionary(grouping: indices) { [self[$0].field, self[$0].record, self[$0].text] }
        return groups.values.sorted { $0[0] < $1[0] }.map { group in
            let first = self[group[0]]
            let rows = group.compactMap { self[$0].row }
            guard rows.count > 1 else { return first.line }
            let place = "rows " + rows.prefix(3).map(String.init).joined(separator: ", ") + (rows.count > 3 ? " …" : "")
            return "  " + Text("\(place), \(first.field)", .bold) + ": " + Text(first.text)
        }.screenful()
    }
}

extension UserMessage.Detail {
    package var line: Text {
        let place = (row.map { "row \($0), " } ?? "") + (record.map { "“\($0)”, " } ?? "")
        return "  " + Text(place + field, .bold) + ": " + Text(text)
    }

    package var json: JSON {
        let place = [row.map { ("row", JSON($0)) }, record.map { ("record", JSON($0)) }].compactMap { $0 }
        return JSON(members: [("field", JSON(field)), ("message", JSON(text))] + place)
    }
}

extension ViewModel {
    /// Returns the content of the last load, or throws its failure. Call this after the load has finished.
    public func result() throws -> Content {
        guard !wasCancelled else { throw AppError.cancelled }
        guard case .loaded(let content) = state else { throw state.failure ?? AppError.cancelled }
        return content
    }
}

/// Runs `work` in a temporary view model, and returns the result. Use this for work that needs no view model of its
/// own.
@MainActor
public func load<Content: Sendable>(
    file: String = #fileID, line: Int = #line, _ work: () async throws(AppError) -> Content
) async throws -> Content {
    let model = ViewModel<Content>()
    await model.load(file: file, line: line, work)
    return try model.result()
}
