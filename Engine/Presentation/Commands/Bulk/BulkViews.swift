import Domain
import EngineDomain
import Presentation
import Terminal

/// An edit or delete of many: its plan or, once there is a `result`, how it ended.
struct BulkView: View {
    let plan: BulkPlan
    let isDryRun: Bool
    var titles = Titles()
    var result: JobResult?

    private var isDelete: Bool { plan.request.adjustment == nil }
    private var count: String {
        plan.writes.count.counting(plan.request.collection.singular, plural: plan.request.collection.plural)
    }
    private var rest: String {
        (plan.unchanged == 0 ? "" : " Nothing changes in \(plan.unchanged.grouped) that matched.")
            + (plan.inUseCount == 0 ? "" : " Left out \(plan.inUseCount.grouped) that other records refer to.")
    }

    private var isReversible: Bool { plan.irreversible == 0 }

    var question: String {
        "\(isDelete ? "Delete" : "Change") \(count)\(isReversible ? "" : ", which undo cannot take back")?"
    }

    func preview(width: Int?) -> [Text] {
        // The rows to be written must stay on the screen.
        let most = width == nil && isDryRun ? plan.inUse.count : 3
        let inUse = plan.inUse.map { Text("  “\($0)”") }.screenful(most, of: plan.inUseCount)
        let warnings =
            plan.cost.warnings + (isReversible ? [] : ["A rule forbids going back, so undo cannot take this back."])
        return plan.writes.lines(isDryRun: isDryRun, titles: titles, width: width)
            + (inUse.isEmpty ? [] : [Text("Left out, since other records refer to them:", .yellow)] + inUse)
            + warnings.map { Text($0, .yellow) }
    }

    func lines(width: Int?) -> [Text] {
        guard plan.writes.count + plan.unchanged + plan.inUseCount > 0 else {
            return ["No \(plan.request.collection.plural) match."]
        }
        guard let result else {
            return preview(width: width) + [
                "\(isDryRun ? "Would \(isDelete ? "delete" : "change")" : "Changed") \(count).\(rest)"
            ]
        }
        guard !result.isQueued else {
            return [Text("Queued", .yellow) + " the writes to \(count); they are not on the server yet."]
        }
        return [
            Text(isDelete ? "Deleted" : "Changed", .green) + " \(count).\(rest)"
                + Text(isReversible ? " undo takes that back." : "", .dim)
        ]
    }

    var json: JSON {
        [
            isDelete ? "deleted" : "changed": JSON(plan.writes.count), "unchanged": JSON(plan.unchanged),
            "in_use": JSON(plan.inUse.map { JSON($0) }), "can_undo": JSON(isReversible),
            "dry_run": JSON(isDryRun), "pending": JSON(result?.isQueued == true), "writes": plan.writes.json,
        ]
    }

    var notices: [String] { plan.source.label.map { [$0] } ?? [] }
}

/// What `undo` would do or, once there is a `result`, has done.
struct UndoView: View {
    let plan: UndoPlan
    let isDryRun: Bool
    var titles = Titles()
    var result: JobResult?

    func preview(width: Int?) -> [Text] {
        var lines: [Text] = []
        if plan.writes.sample.contains(where: \.isCreate) {
            let picture = plan.writes.sample[0].base.schema.hasPicture ? ", and without any picture" : ""
            lines.append(Text("A deleted record returns under a new id\(picture).", .yellow))
            if !plan.otherFields.isEmpty {
                lines.append(
                    Text(
                        "It returns without the server's own fields: \(plan.otherFields.joined(separator: ", ")).",
                        .yellow))
            }
        }
        if plan.discarded.count > 0 {
            lines.append("Discard \(plan.discarded.count.counting("unsent write")):")
            lines += plan.discarded.lines(isDryRun: isDryRun, titles: titles, width: width)
        }
        if plan.unsettled.count > 0 {
            lines.append("Settle and reverse \(plan.unsettled.count.counting("write")) that may have been saved:")
            lines += plan.unsettled.lines(isDryRun: isDryRun, titles: titles, width: width)
        }
        if plan.writes.count > 0 {
            lines.append("Make \(plan.writes.count.counting("new write")):")
            lines += plan.writes.lines(isDryRun: isDryRun, titles: titles, width: width)
        }
        guard plan.leftAloneCount > 0 else { return lines }
        return lines + [Text("Leave alone what has changed since:", .yellow)]
            + plan.leftAlone.map(\.line).screenful(
                width == nil ? plan.leftAlone.count : [Text].mostOnAScreen, of: plan.leftAloneCount)
    }

    func lines(width: Int?) -> [Text] {
        let count = plan.count.counting("write")
        guard let result else {
            return preview(width: width) + [
                plan.count == 0 ? "Nothing is left to take back." : "Would take back \(count)."
            ]
        }
        guard !result.isQueued else {
            return [Text("Queued", .yellow) + " the undo of \(count); it is not on the server yet."]
        }
        return [Text("Took back", .green) + " \(count)."]
    }

    var json: JSON {
        let leftAlone: [JSON] = plan.leftAlone.map {
            [
                "record": JSON($0.title), "fields": JSON($0.fields.map { JSON($0) }), "deleted": JSON($0.isDeleted),
                "in_use": JSON($0.isInUse),
            ]
        }
        return [
            "written": JSON(result?.total ?? plan.writes.count + plan.unsettled.count),
            "discarded": JSON(plan.discarded.count), "left_alone": JSON(leftAlone),
            "dry_run": JSON(isDryRun), "pending": JSON(result?.isQueued == true), "writes": plan.writes.json,
        ]
    }
}

extension UndoPlan.LeftAlone {
    fileprivate var line: Text {
        if let lostReference { return "  “\(title)” · its earlier \(lostReference) is gone" }
        if isDeleted { return "  “\(title)” · deleted" }
        guard fields.isEmpty else { return "  “\(title)” · \(fields.joined(separator: ", "))" }
        return "  “\(title)” · \(isInUse ? "referred to" : "edited"), so it is not deleted"
    }
}

extension PlannedWrites {

    fileprivate var json: JSON {
        JSON(
            sample.map { write in
                let changes = write.writtenFields.map { field -> (String, JSON) in
                    (
                        field.name,
                        [
                            "old": JSON(write.isCreate ? nil : write.base.fields.text(of: field)),
                            "new": JSON(write.mine?.text(of: field)),
                        ]
                    )
                }
                return [
                    "operation": JSON(write.operation), "id": JSON(write.isCreate ? nil : write.base.id),
                    "record": JSON(write.base.title), "fields": JSON(members: changes),
                ]
            })
    }
}
