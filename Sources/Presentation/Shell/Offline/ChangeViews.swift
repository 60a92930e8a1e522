import Domain

/// One change, as `watch` prints it.
struct ChangeView: View {
    let change: Change
    /// The name of a deleted item, if it is known.
    var formerName: String?

    func lines(width: Int?) -> [Text] {
        let what = change.item.map { "\($0.fields.name) · \($0.fields.price)" } ?? formerName
        return [
            (change.verb + " " + Text(what.map { $0 + "  " } ?? "") + Text(change.id.description, .dim)).truncated(
                to: width)
        ]
    }

    var json: JSON {
        [
            "type": JSON(change.item == nil ? "delete" : "upsert"), "id": JSON(change.id.description),
            "item": change.item.map { ItemView(item: $0).json } ?? .null,
        ]
    }
}

struct FeedView: View {
    let page: Page<Change>
    let mode: Shell.Mode

    func lines(width: Int?) -> [Text] {
        let cursor = page.next.cursor.map { "--after \($0)" } ?? "feed"
        let footer =
            page.hasMore ? "\(mode == .oneShot ? cursor : "next") for more" : "Up to date · \(cursor) for later changes"
        return page.elements.flatMap { ChangeView(change: $0).lines(width: width) } + [Text(footer, .dim)]
    }

    var json: JSON {
        [
            "changes": JSON(page.elements.map { ChangeView(change: $0).json }), "next_cursor": JSON(page.next.cursor),
            "has_more": JSON(page.hasMore),
        ]
    }

    var notices: [String] { page.unreadableNotice }
}

extension SyncReport: View {
    func lines(width: Int?) -> [Text] {
        let rest = left == 0 ? "" : " \(left.counting("write")) \(left == 1 ? "is" : "are") still in the outbox."
        return ["Sent \(sent.counting("write")), received \(received.counting("change")).\(rest)"]
    }

    var json: JSON {
        [
            "sent": JSON(sent), "received": JSON(received), "left": JSON(left),
            "unreadable": JSON(unreadable.map { JSON($0.id) }),
        ]
    }

    var notices: [String] { unreadable.isEmpty ? [] : [unreadable.sentence + " The next sync tries again."] }
}

extension Change {
    fileprivate var verb: Text {
        guard let item else { return Text("deleted", .red) }
        // Some servers stamp the two times a moment apart.
        return item.updatedAt - item.createdAt < .milliseconds(1) ? Text("added  ", .green) : Text("changed", .yellow)
    }
}
