/// One entry of the command table, which drives parsing, help, completion and the man page.
struct Command: Sendable {
    typealias Action = @MainActor (Context) async throws(UserMessage) -> Void

    let usage: Usage
    let summary: String
    let detail: String
    let example: String
    /// Whether a secret may have been typed on its line by mistake. Such a line is kept only if it succeeds.
    let mayHoldSecret: Bool
    let run: Action

    init(
        _ usage: Usage, _ summary: String, detail: String = "", example: String, mayHoldSecret: Bool = false,
        run: @escaping Action
    ) {
        (self.usage, self.summary, self.detail) = (usage, summary, detail)
        (self.example, self.mayHoldSecret, self.run) = (example, mayHoldSecret, run)
    }

    var name: String { usage.name.joined(separator: " ") }

    static let all = topics.flatMap(\.commands)

    /// The command with the longest name that `words` begin with.
    static func matching(_ words: [String]) -> Command? {
        all.filter { words.starts(with: $0.usage.name) }.max { $0.usage.name.count < $1.usage.name.count }
    }

    /// With `wantsHelp`, a family such as `items` stands for its first command.
    static func named(_ words: [String], wantsHelp: Bool = false) throws(UserMessage) -> Command {
        if let command = matching(words) { return command }
        let family = all.filter { $0.usage.name.first == words.first }
        guard let first = family.first else {
            let names = all.map { $0.usage.name[0] } + all.map(\.name)
            let byVerb = all.first { $0.usage.name.dropFirst().first == words.first }.map {
                " Did you mean \($0.name)?"
            }
            throw UserMessage(
                "There is no command “\(words[0])”.\(byVerb ?? names.suggestion(for: words[0]))", "See help.")
        }
        if wantsHelp, words.count == 1 { return first }
        let verbs = family.compactMap { $0.usage.name.dropFirst().first }
        let hint = words.count > 1 ? family.map(\.name).suggestion(for: words.joined(separator: " ")) : ""
        throw UserMessage("\(words[0]) needs one of: \(verbs.joined(separator: ", ")).\(hint)", "See help \(words[0]).")
    }
}
