import StrataSync

/// A record as Gitea sends it.
protocol GiteaJSON<Model>: Decodable {
    associatedtype Model: SyncModel
    var record: RemoteRecord<Model> { get }
}

struct MilestoneJSON: GiteaJSON {
    let id: Int
    let title: String

    var record: RemoteRecord<Milestone> {
        var milestone = Milestone()
        milestone.title = title
        return RemoteRecord(id: "\(id)", value: milestone)
    }
}

struct LabelJSON: GiteaJSON {
    let id: Int
    let name, color: String

    var record: RemoteRecord<IssueLabel> {
        var label = IssueLabel()
        (label.name, label.color) = (name, color)
        return RemoteRecord(id: "\(id)", value: label)
    }
}

struct IssueJSON: GiteaJSON {
    /// An issue's path has its number, and not its `id`.
    let number: Int
    let title, body, state: String
    let milestone: MilestoneJSON?
    let labels: [LabelJSON]
    let assets: [AssetJSON]

    var record: RemoteRecord<Issue> {
        var issue = Issue()
        (issue.title, issue.body, issue.isOpen) = (title, body, state == "open")
        issue.milestone = milestone.map { Reference("\($0.id)") }
        issue.labels = Set(labels.map { Reference("\($0.id)") })
        return RemoteRecord(id: "\(number)", value: issue)
    }

    var attachments: [RemoteRecord<Attachment>] { assets.map { $0.record(ofIssue: "\(number)") } }
}

struct CommentJSON: GiteaJSON {
    let id: Int
    let body: String
    /// A comment names its issue only here. The URL is empty for a comment on a pull request.
    let issueURL: String

    enum CodingKeys: String, CodingKey {
        case id, body
        case issueURL = "issue_url"
    }

    var record: RemoteRecord<Comment> {
        var comment = Comment()
        (comment.issue, comment.body) = (Reference(String(issueURL.split(separator: "/").last ?? "")), body)
        return RemoteRecord(id: "\(id)", value: comment)
    }
}

struct AssetJSON: Decodable {
    let id: Int
    let name: String

    /// The record's id is the attachment's path below `issues/`, because Gitea finds it only through its issue.
    func record(ofIssue number: String) -> RemoteRecord<Attachment> {
        var attachment = Attachment()
        (attachment.issue, attachment.name) = (Reference(number), name)
        return RemoteRecord(id: "\(number)/assets/\(id)", value: attachment)
    }
}
