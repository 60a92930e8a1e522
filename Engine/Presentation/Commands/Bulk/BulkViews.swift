import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows the plan of a bulk edit or delete or, once `result` is set, how it ended.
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
        // List only a few of the records in use, so that the rows to be written stay on the screen.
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

extension PlannedWrites {
    var json: JSON {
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
