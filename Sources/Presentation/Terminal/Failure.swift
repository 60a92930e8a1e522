public import StrataDomain
public import StrataPresentation

/// A failure as the shell prints it: a `UserMessage` with its recovery worded as a command, or wrong usage.
public struct Failure: Error, View {
    package var text: String
    package var advice: String
    /// Nil for wrong usage, which no layer below has seen.
    package private(set) var message: UserMessage?
    /// The command that goes on from here, where running the failed one again would write twice.
    package var resumption: [String]?
    /// Set where the command has written all that it can, so that there is nothing to try again.
    package var isFinal = false

    /// Set for an error that is neither an `AppError` nor wrong usage.
    private var isUnexpected = false

    /// Wrong usage: what is wrong, and what to do about it.
    public init(_ text: String, _ advice: String) {
        self.text = text
        self.advice = advice
    }

    /// Whatever a command has thrown.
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
    /// Keeps the sentence and the advice, and takes its details from another error.
    package mutating func restate(as error: AppError) {
        message = UserMessage(error)
    }

    private var details: [UserMessage.Detail] { message?.details ?? [] }

    /// The sentence, each bad field, and the advice.
    public func lines(width: Int?) -> [Text] { lines(forPerson: false) }

    func lines(forPerson: Bool) -> [Text] {
        guard !details.isEmpty else { return [Text(text, .red) + " " + Text(advice)] }
        return [Text(text, .red)] + details.lines(forPerson: forPerson) + [Text(advice)]
    }

    /// What a script reads on standard error.
    public var json: JSON { ["error": body] }

    package var body: JSON {
        ["code": JSON(code.name), "message": JSON(text + " " + advice), "fields": JSON(details.map(\.json))]
    }
}

extension [UserMessage.Detail] {
    /// A script gets one line for each. A person gets one screen, on which rows with the same fault share a line.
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
    /// What the last load gave, for a command that has waited for it.
    public func result() throws -> Content {
        guard !wasCancelled else { throw AppError.cancelled }
        guard case .loaded(let content) = state else { throw state.failure ?? AppError.cancelled }
        return content
    }
}

/// Runs work that needs no screen of its own, and returns its result.
@MainActor
public func load<Content: Sendable>(
    file: String = #fileID, line: Int = #line, _ work: () async throws(AppError) -> Content
) async throws -> Content {
    let model = ViewModel<Content>()
    await model.load(file: file, line: line, work)
    return try model.result()
}
