import StrataSync

package struct Milestone: SyncModel {
    package var title = ""
    package init() {}

    package static let collectionName = "milestones"
    package static let fields: [Field<Self>] = [Field("title", \.title)]
}

package struct IssueLabel: SyncModel {
    package var name = ""
    package var color = "cccccc"
    package init() {}

    package static let collectionName = "labels"
    package static let fields: [Field<Self>] = [Field("name", \.name), Field("color", \.color)]
}

package struct Issue: SyncModel {
    package var title = ""
    package var body = ""
    package var isOpen = true
    package var milestone: Reference<Milestone>?
    package var labels: Set<Reference<IssueLabel>> = []
    package init() {}

    package static let collectionName = "issues"
    package static let fields: [Field<Self>] = [
        Field("title", \.title, .indexed), Field("body", \.body), Field("isOpen", \.isOpen),
        Field("milestone", \.milestone), Field("labels", \.labels),
    ]
}

package struct Comment: SyncModel {
    package var issue = Reference<Issue>("")
    package var body = ""
    package init() {}

    package static let collectionName = "comments"
    package static let fields: [Field<Self>] = [Field("issue", \.issue, .indexed), Field("body", \.body)]
}

package struct Attachment: SyncModel {
    package var issue = Reference<Issue>("")
    package var name = ""
    /// The name of the file that `create` uploads, in the app's own folder for uploads.
    package var file: String?
    package init() {}

    package static let collectionName = "attachments"
    package static let fields: [Field<Self>] = [
        Field("issue", \.issue, .indexed), Field("name", \.name), Field("file", \.file, .deviceOnly),
    ]
}
