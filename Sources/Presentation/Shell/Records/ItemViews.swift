import Domain

struct ItemView: View {
    let item: Item
    /// With these, the JSON can be edited and imported again as safely as an export.
    var marks: ExportMarks?

    func lines(width: Int?) -> [Text] {
        let fields = item.fields
        return Text.wrapping(fields.name, to: width, .bold)
            + labelled(
                [
                    ("id", item.id.description), ("price", fields[.price]), ("category", fields.category),
                    ("tags", fields.tags.isEmpty ? nil : fields[.tags]),
                    ("description", fields.description.isEmpty ? nil : fields.description),
                    ("picture", item.imageURL.map { _ in "yes" }), ("created", item.createdAt.spelled),
                    ("updated", item.updatedAt.spelled),
                    ("pending", item.isPending ? "it has changes in the outbox" : nil),
                ], width: width)
    }

    var json: JSON {
        let fields = item.fields
        return [
            "id": JSON(item.id.description), "name": JSON(fields.name),
            "description": JSON(fields.description.isEmpty ? nil : fields.description), "price": JSON(fields[.price]),
            "category": JSON(fields.category), "tags": JSON(fields.tags.map { JSON($0) }),
            "image_url": JSON(item.imageURL),
            "created_at": JSON(item.createdAt.rfc3339), "updated_at": JSON(item.updatedAt.rfc3339),
            "pending": JSON(item.isPending), "version": JSON(marks?.version(of: item)), "origin": JSON(marks?.origin),
        ]
    }
}

struct ListView: View {
    let listing: Listing
    let isStale: Bool
    let mode: Shell.Mode
    var marks: ExportMarks?
    private var page: Page<Item> { listing.page }

    func lines(width: Int?) -> [Text] {
        guard !page.elements.isEmpty else { return [Text(footer, .dim)] }
        // People at the prompt point at a row. A program needs its id.
        let shown = [mode != .oneShot, !mode.servesPerson, true, true, true, true]
        func visible<Cell>(_ cells: [Cell]) -> [Cell] { zip(cells, shown).filter(\.1).map(\.0) }
        let columns: [Table.Column] = [
            .init(heading: ""), .init(heading: "ID"), .init(heading: "NAME", narrowest: 20),
            .init(heading: "PRICE", isRightAligned: true), .init(heading: "CATEGORY", narrowest: 11),
            .init(heading: "TAGS", narrowest: 8),
        ]
        let rows = page.elements.enumerated().map { index, item in
            visible([
                Text("@\(index + 1)", .cyan), Text(item.id.description, .dim),
                Text(item.isPending ? "* " : "", .yellow) + Text(item.fields.name), Text(item.fields[.price]),
                Text(item.fields.category), Text(item.fields[.tags], .dim),
            ])
        }
        return Table(columns: visible(columns), rows: rows).lines(width: width) + Text.wrapping(footer, to: width, .dim)
    }

    private var footer: String {
        let total = page.totalCount ?? page.elements.count
        guard total > 0 else { return "No items." }
        let start = (listing.number - 1) * (listing.place.query.pageSize ?? 0)
        let end = min(total, start + (listing.place.query.pageSize ?? total))
        let more = mode == .oneShot ? "--page \(listing.number + 1) for more" : "next for more"
        let parts = [
            start < end
                ? "\((start + 1).grouped)–\(end.grouped) of \(total.grouped)"
                : "The list ends on page \(page.totalPages ?? 1).",
            page.hasMore ? more : nil, page.elements.contains(where: \.isPending) ? "* not sent yet" : nil,
        ]
        return parts.compactMap { $0 }.joined(separator: " · ")
    }

    var json: JSON {
        [
            "items": JSON(page.elements.map { ItemView(item: $0, marks: marks).json }), "page": JSON(listing.number),
            "total_pages": JSON(page.totalPages), "total_count": JSON(page.totalCount), "stale": JSON(isStale),
            "unreadable": JSON(page.unreadable.count),
        ]
    }

    var notices: [String] {
        let isUnknown =
            page.totalCount == 0 && listing.place.query.category.map(ItemFields.categories.contains) == false
        return page.unreadableNotice
            + (isUnknown ? ["The usual categories are \(ItemFields.categories.joined(separator: ", "))."] : [])
    }
}

/// How a write ended. The user always learns whether it was saved or queued.
struct WriteView: View {
    let result: WriteResult
    /// "Added", "Saved" or "Deleted".
    let verb: String
    /// For a delete, which leaves no item to describe.
    var deleted: Item?
    var marks: ExportMarks?

    func lines(width: Int?) -> [Text] {
        let item = result.item ?? deleted
        let name = item.map { " “\($0.fields.name)”" } ?? ""
        let id = result.item.map { Text("  \($0.id)", .dim) } ?? ""
        switch result {
        case .saved: return [Text(verb, .green) + "\(name)." + id]
        case .queued(_, let entry, _):
            return [Text("Queued", .yellow) + "\(name) as outbox entry \(entry); it is not on the server yet." + id]
        case .unchanged: return ["Left\(name) as it is."]
        }
    }

    var json: JSON {
        if let item = result.item { return ItemView(item: item, marks: marks).json }
        return ["id": JSON(deleted?.id.description), "deleted": JSON(true), "pending": JSON(result != .saved(nil))]
    }

    var notices: [String] {
        guard case .queued(_, _, let reason?) = result else { return [] }
        return [UserMessage(reason).text]
    }
}

extension Page {
    var unreadableNotice: [String] { unreadable.isEmpty ? [] : [unreadable.sentence] }
}

extension Source {
    /// What the user must know about an answer that is not the server's.
    var label: String? {
        guard case .storedCopy(let asOf, let isComplete) = self else { return nil }
        guard let asOf else { return "Nothing has been stored on this machine yet; sync brings every item." }
        return "From the stored copy of \(asOf.age)." + (isComplete ? "" : " It is not complete; sync brings the rest.")
    }
}
