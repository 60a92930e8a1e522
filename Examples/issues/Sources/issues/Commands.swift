import Foundation
import IssueKit
import StrataSync

struct Commands {
    let store: SyncStore
    let remotes: GiteaRemotes
    let uploads: URL

    func run(_ words: [String]) async throws {
        let arguments = Array(words.dropFirst())
        switch (words.first, arguments.count) {
        case ("sync", 0...1) where arguments.allSatisfy { $0 == "--deletes" }:
            try await sync(findingDeletes: !arguments.isEmpty)
        case ("list", 0): for issue in try await store.fetch(Query<Issue>()) { say(heading(of: issue)) }
        case ("show", 1): try await show(issue(arguments[0]))
        case ("milestone", 1): try await store.add(made { (new: inout Milestone) in new.title = arguments[0] })
        case ("label", 2):
            try await store.add(
                made { (new: inout IssueLabel) in (new.name, new.color) = (arguments[0], arguments[1]) })
        case ("add", 1...): try await store.add(made(changes(["title=" + arguments[0]] + arguments.dropFirst())))
        case ("edit", 2...): try await store.edit(issue(arguments[0]), changes(Array(arguments.dropFirst())))
        case ("comment", 2):
            let id = try await issue(arguments[0]).id
            try await store.add(made { (new: inout Comment) in (new.issue, new.body) = (id, arguments[1]) })
        case ("attach", 2): try await attach(URL(filePath: arguments[1]), to: issue(arguments[0]).id)
        case ("problems", 0): try await showProblems()
        case ("resolve", 2): try await resolve(arguments[0], by: arguments[1])
        case ("check", 0): try await checkRemotes()
        default: throw UsageError()
        }
    }

    private func sync(findingDeletes: Bool) async throws {
        let report = try await store.sync(findingDeletes: findingDeletes)
        say("Sent \(report.sent), received \(report.received).")
        try await showProblems()
        for sent in try await store.fetch(Query<Attachment>(\.file != nil)) where !sent.isPending {
            try? FileManager.default.removeItem(at: uploads.appending(path: sent.file ?? ""))
            try await store.edit(sent) { $0.file = nil }
        }
    }

    private func heading(of issue: Synced<Issue>) -> String {
        "#\(issue.serverID ?? "new") \(issue.title)" + (issue.isOpen ? "" : " (closed)")
            + (issue.isPending ? " (not sent)" : "")
    }

    private func show(_ issue: Synced<Issue>) async throws {
        say(heading(of: issue))
        if !issue.body.isEmpty { say(issue.body) }
        if let id = issue.milestone, let milestone = try await store.fetch(id) { say("milestone: \(milestone.title)") }
        let labels = Query<IssueLabel>().sorted(by: \.name)
        for label in try await store.fetch(labels) where issue.labels.contains(label.id) { say("label: \(label.name)") }
        for comment in try await store.fetch(Query<Comment>(\.issue == issue.id)) { say("comment: \(comment.body)") }
        for file in try await store.fetch(Query<Attachment>(\.issue == issue.id)) { say("attachment: \(file.name)") }
    }

    /// The file is copied, because the user may change or remove it before it is sent.
    private func attach(_ file: URL, to issue: Reference<Issue>) async throws {
        let copy = UUID().uuidString
        try FileManager.default.createDirectory(at: uploads, withIntermediateDirectories: true)
        try Data(contentsOf: file).write(to: uploads.appending(path: copy), options: .atomic)
        try await store.add(
            made { (new: inout Attachment) in (new.issue, new.name, new.file) = (issue, file.lastPathComponent, copy) })
    }

    private func showProblems() async throws {
        for problem in try await store.problems() {
            say("Problem \(problem.id), \(problem.kind) in \(problem.collectionName): \(problem.reason)")
            guard let mine = problem.mine(as: Issue.self), let theirs = problem.theirs(as: Issue.self) else { continue }
            say("  mine:   \(mine)\n  theirs: \(theirs)")
        }
    }

    private func resolve(_ number: String, by choice: String) async throws {
        guard let problem = try await store.problems().first(where: { "\($0.id)" == number }) else {
            throw UsageError(description: "There is no problem \(number).")
        }
        switch choice {
        case "mine", "theirs": try await store.resolve(problem, keeping: choice == "mine" ? .mine : .theirs)
        case "resend": try await store.resend(problem)
        case "discard": try await store.discard(problem)
        case _ where choice.wholeMatch(of: /\d+(\/assets\/\d+)?/) != nil:
            try await store.confirm(problem, createdAs: choice)
        default: throw UsageError()
        }
    }

    private func checkRemotes() async throws {
        func check<Own: Remote>(_ remote: Own, _ set: (inout Own.Model, String) -> Void) async throws {
            let failures = try await RemoteContract(remote).check(
                creating: made { set(&$0, "a.txt") }, changingTo: made { set(&$0, "b.txt") })
            guard failures.isEmpty else { throw UsageError(description: failures.joined(separator: "\n")) }
            say("\(Own.Model.collectionName): ok")
        }
        let parent = try await remotes.issues.create(made { $0.title = "Test of the remotes" }, key: "")
        try FileManager.default.createDirectory(at: uploads, withIntermediateDirectories: true)
        try Data("test".utf8).write(to: uploads.appending(path: "test"))
        try await check(remotes.milestones) { $0.title = $1 }
        try await check(remotes.labels) { $0.name = $1 }
        try await check(remotes.issues) { $0.title = $1 }
        try await check(remotes.comments) { ($0.issue, $0.body) = (Reference(parent.id), $1) }
        try await check(remotes.attachments) { ($0.issue, $0.name, $0.file) = (Reference(parent.id), $1, "test") }
        try await remotes.issues.delete(parent, key: "")
    }

    // MARK: Reading arguments

    private func issue(_ text: String) async throws -> Synced<Issue> {
        if let issue = try await store.fetch(Reference<Issue>(text)) { return issue }
        return try await only(\Issue.title, text)
    }

    private func only<Model>(_ name: KeyPath<Model, String>, _ text: String) async throws -> Synced<Model> {
        let rows = try await store.fetch(Query(name == text))
        guard rows.count == 1 else {
            throw UsageError(description: "\(rows.count) \(Model.collectionName) are called \(text).")
        }
        return rows[0]
    }

    private func changes(_ assignments: [String]) async throws -> (inout Issue) -> Void {
        var steps: [(inout Issue) -> Void] = []
        for assignment in assignments {
            let value = String(assignment.drop { $0 != "=" }.dropFirst())
            switch assignment.prefix(while: { $0 != "=" }) {
            case _ where !assignment.contains("="): throw UsageError()
            case "title": steps.append { $0.title = value }
            case "body": steps.append { $0.body = value }
            case "state" where ["open", "closed"].contains(value): steps.append { $0.isOpen = value == "open" }
            case "milestone":
                let id = value.isEmpty ? nil : try await only(\Milestone.title, value).id
                steps.append { $0.milestone = id }
            case "labels":
                var ids: Set<Reference<IssueLabel>> = []
                for name in value.split(separator: ",") {
                    ids.insert(try await only(\IssueLabel.name, String(name)).id)
                }
                steps.append { [ids] in $0.labels = ids }
            default: throw UsageError()
            }
        }
        return { issue in for step in steps { step(&issue) } }
    }

    private func made<Model: SyncModel>(_ set: (inout Model) -> Void) -> Model {
        var model = Model()
        set(&model)
        return model
    }

    /// Other people's text must not control the terminal.
    private func say(_ text: String) {
        print(String(text.unicodeScalars.filter { $0 == "\n" || $0.properties.generalCategory != .control }))
    }
}
