import Foundation
import StrataSync

// Gitea has no idempotency keys and checks no versions, so no remote states a guarantee.

package struct GiteaRemotes {
    package let milestones: any Remote<Milestone>
    package let labels: any Remote<IssueLabel>
    package let issues: any Remote<Issue>
    package let comments: any Remote<Comment>
    package let attachments: any Remote<Attachment>
    package var all: [any Remote] { [milestones, labels, issues, comments, attachments] }

    /// `uploads` is the folder with the files that wait to be attached.
    package init(_ api: GiteaClient, uploads: URL) {
        milestones = SimpleRemote<MilestoneJSON>(api: api, path: "milestones") { ["title": $0.title] }
        labels = SimpleRemote<LabelJSON>(api: api, path: "labels") { ["name": $0.name, "color": $0.color] }
        issues = IssueRemote(api: api)
        comments = CommentRemote(api: api)
        attachments = AttachmentRemote(api: api, uploads: uploads)
    }
}

/// A collection with the usual five routes. It has no feed, so each sync lists it.
struct SimpleRemote<JSON: GiteaJSON & SendableMetatype>: Remote {
    typealias Record = RemoteRecord<JSON.Model>
    let api: GiteaClient
    let path: String
    let body: @Sendable (JSON.Model) -> [String: Any]

    func list(cursor: String?) async throws -> RemotePage<JSON.Model> {
        try await api.list(path, at: cursor) { (row: JSON) in [row.record] }
    }
    func fetch(id: String) async throws -> Record? { try await (api.find("\(path)/\(id)") as JSON?)?.record }
    func create(_ value: JSON.Model, key: String) async throws -> Record {
        try await (api.send("POST", path, json: body(value)) as JSON).record
    }
    func update(_ old: Record, to value: JSON.Model, key: String) async throws -> Record {
        try await (api.send("PATCH", "\(path)/\(old.id)", json: body(value)) as JSON).record
    }
    func delete(_ old: Record, key: String) async throws { try await api.delete("\(path)/\(old.id)") }
}

struct IssueRemote: FeedRemote {
    let api: GiteaClient

    func list(cursor: String?) async throws -> RemotePage<Issue> {
        try await api.list("issues", at: cursor) { (row: IssueJSON) in [row.record] }
    }
    func changes(after cursor: String?) async throws -> RemoteChanges<Issue> {
        try await api.changes(in: "issues", after: cursor) { (row: IssueJSON) in [row.record] }
    }
    func fetch(id: String) async throws -> RemoteRecord<Issue>? {
        try await (api.find("issues/\(id)") as IssueJSON?)?.record
    }
    func create(_ issue: Issue, key: String) async throws -> RemoteRecord<Issue> {
        let json: [String: Any] = [
            "title": issue.title, "body": issue.body, "closed": !issue.isOpen,
            "milestone": issue.milestone?.number ?? 0, "labels": issue.labels.map(\.number),
        ]
        return try await (api.send("POST", "issues", json: json) as IssueJSON).record
    }
    /// Sends only what has changed. Labels need a request of their own.
    func update(_ old: RemoteRecord<Issue>, to issue: Issue, key: String) async throws -> RemoteRecord<Issue> {
        var json: [String: Any] = [:]
        if issue.title != old.value.title { json["title"] = issue.title }
        if issue.body != old.value.body { json["body"] = issue.body }
        if issue.isOpen != old.value.isOpen { json["state"] = issue.isOpen ? "open" : "closed" }
        if issue.milestone != old.value.milestone { json["milestone"] = issue.milestone?.number ?? 0 }
        var saved =
            json.isEmpty ? old : try await (api.send("PATCH", "issues/\(old.id)", json: json) as IssueJSON).record
        guard issue.labels != old.value.labels else { return saved }
        let labels: [LabelJSON] = try await api.send(
            "PUT", "issues/\(old.id)/labels", json: ["labels": issue.labels.map(\.number)])
        saved.value.labels = Set(labels.map { Reference("\($0.id)") })
        return saved
    }
    func delete(_ old: RemoteRecord<Issue>, key: String) async throws { try await api.delete("issues/\(old.id)") }
}

struct CommentRemote: FeedRemote {
    let api: GiteaClient

    func list(cursor: String?) async throws -> RemotePage<Comment> {
        try await api.list("issues/comments", at: cursor, unlessOnPullRequest)
    }
    func changes(after cursor: String?) async throws -> RemoteChanges<Comment> {
        try await api.changes(in: "issues/comments", after: cursor, unlessOnPullRequest)
    }
    func fetch(id: String) async throws -> RemoteRecord<Comment>? {
        try await (api.find("issues/comments/\(id)") as CommentJSON?)?.record
    }
    func create(_ comment: Comment, key: String) async throws -> RemoteRecord<Comment> {
        try await (api.send("POST", "issues/\(comment.issue.id)/comments", json: ["body": comment.body]) as CommentJSON)
            .record
    }
    func update(_ old: RemoteRecord<Comment>, to new: Comment, key: String) async throws -> RemoteRecord<Comment> {
        try await (api.send("PATCH", "issues/comments/\(old.id)", json: ["body": new.body]) as CommentJSON).record
    }
    func delete(_ old: RemoteRecord<Comment>, key: String) async throws {
        try await api.delete("issues/comments/\(old.id)")
    }

    private func unlessOnPullRequest(_ row: CommentJSON) -> [RemoteRecord<Comment>] {
        row.issueURL.isEmpty ? [] : [row.record]
    }
}

/// Gitea lists attachments only inside their issues.
struct AttachmentRemote: FeedRemote {
    let api: GiteaClient
    let uploads: URL

    func list(cursor: String?) async throws -> RemotePage<Attachment> {
        try await api.list("issues", at: cursor, \IssueJSON.attachments)
    }
    func changes(after cursor: String?) async throws -> RemoteChanges<Attachment> {
        try await api.changes(in: "issues", after: cursor, \IssueJSON.attachments)
    }
    func fetch(id: String) async throws -> RemoteRecord<Attachment>? {
        try await (api.find("issues/\(id)") as AssetJSON?)?.record(ofIssue: String(id.prefix { $0 != "/" }))
    }
    func create(_ attachment: Attachment, key: String) async throws -> RemoteRecord<Attachment> {
        guard let file = attachment.file, let contents = try? Data(contentsOf: uploads.appending(path: file)) else {
            throw RemoteError.rejected("The file to upload cannot be read.")
        }
        let saved: AssetJSON = try await api.upload(
            contents, named: attachment.name, to: "issues/\(attachment.issue.id)/assets")
        return saved.record(ofIssue: attachment.issue.id)
    }
    func update(_ old: RemoteRecord<Attachment>, to new: Attachment, key: String) async throws -> RemoteRecord<
        Attachment
    > {
        try await (api.send("PATCH", "issues/\(old.id)", json: ["name": new.name]) as AssetJSON).record(
            ofIssue: old.value.issue.id)
    }
    func delete(_ old: RemoteRecord<Attachment>, key: String) async throws { try await api.delete("issues/\(old.id)") }
}

extension Reference {
    fileprivate var number: Int { Int(id) ?? 0 }
}

extension GiteaClient {
    /// Closed records too, and no pull requests.
    private static let everything = ["state": "all", "type": "issues"]

    /// The cursor is the page's number.
    fileprivate func list<Row: Decodable, Model>(
        _ path: String, at cursor: String?, _ records: (Row) -> [RemoteRecord<Model>]
    ) async throws -> RemotePage<Model> {
        let number = Int(cursor ?? "") ?? 1
        let (rows, hasMore, _): ([Row], Bool, Date?) = try await page(number, of: path, Self.everything)
        return RemotePage(rows.flatMap(records), next: hasMore ? "\(number + 1)" : nil)
    }

    /// The cursor has three numbers: the time since which changes are wanted, the page, and the server's time at page 1.
    fileprivate func changes<Row: Decodable, Model>(
        in path: String, after cursor: String?, _ records: (Row) -> [RemoteRecord<Model>]
    ) async throws -> RemoteChanges<Model> {
        let parts = (cursor ?? "0 1 0").split(separator: " ").compactMap { Int($0) }
        guard parts.count == 3 else { throw RemoteError.rejected("The cursor is not valid.") }
        let since = ["since": Date(timeIntervalSince1970: Double(parts[0])).ISO8601Format()]
        let (rows, hasMore, now): ([Row], Bool, Date?) = try await page(
            parts[1], of: path, Self.everything.merging(since) { $1 })
        // A change may be saved while the server writes its reply, so the next sync goes back a few seconds.
        let start = parts[1] == 1 ? now.map { Int($0.timeIntervalSince1970) - 5 } ?? parts[0] : parts[2]
        let next = hasMore ? "\(parts[0]) \(parts[1] + 1) \(start)" : "\(start) 1 0"
        return RemoteChanges(rows.flatMap(records), cursor: next, hasMore: hasMore)
    }
}
