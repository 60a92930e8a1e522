import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows what `undo` would do or, once `result` is set, what it has done.
struct UndoView: View {
    let plan: UndoPlan
    let isDryRun: Bool
    var titles = Titles()
    var result: JobResult?

    func preview(width: Int?) -> [Text] {
        func section(_ writes: PlannedWrites, _ heading: String) -> [Text] {
            writes.count == 0 ? [] : [Text(heading)] + writes.lines(isDryRun: isDryRun, titles: titles, width: width)
        }
        func warning(_ heading: String, _ lines: [Text], of count: Int) -> [Text] {
            count == 0
                ? []
                : [Text(heading, .yellow)]
                    + lines.screenful(width == nil ? lines.count : [Text].mostOnAScreen, of: count)
        }
        let sections = [
            warningsAboutRestoring.map { Text($0, .yellow) },
            section(plan.discarded, "Discard \(plan.discarded.count.counting("unsent write")):"),
            section(plan.givenUp, "Give up \(plan.givenUp.count.counting("write")) that the server does not show:"),
            section(
                plan.unsettled, "Settle and reverse \(plan.unsettled.count.counting("write")) that may have been saved:"
            ),
            section(plan.writes, "Make \(plan.writes.count.counting("new write")):"),
            warning(
                "These cannot be restored:", plan.losses.map { Text("  “\($0.title)” · \($0.part.text)") },
                of: plan.lossCount),
            warning("Leave alone what cannot be taken back:", plan.leftAlone.map(\.line), of: plan.leftAloneCount),
        ]
        return Array(sections.joined())
    }

    private var warningsAboutRestoring: [String] {
        guard let restored = plan.writes.sample.first(where: \.isCreate) else { return [] }
        let picture = restored.base.schema.hasPicture ? ", and without any picture" : ""
        let others = plan.otherFields.joined(separator: ", ")
        return ["A deleted record returns under a new id\(picture)."]
            + (others.isEmpty ? [] : ["It returns without the server's own fields: \(others)."])
    }

    func lines(width: Int?) -> [Text] {
        let count = plan.count.counting("write")
        guard let result else {
            return preview(width: width) + [
                plan.count == 0 ? "Nothing is left to take back." : "Would take back \(count)."
            ]
        }
        let missed = plan.leftAloneCount + plan.lossCount
        let rest = Text(missed == 0 ? "" : " \(missed.counting("thing")) named above could not be put back.", .yellow)
        guard !result.isQueued else {
            return [Text("Queued", .yellow) + " the undo of \(count); it is not on the server yet." + rest]
        }
        return [Text("Took back", .green) + " \(count)." + rest]
    }

    var notices: [String] {
        guard plan.givenUp.count > 0 else { return [] }
        return [
            "The request for \(plan.givenUp.count.counting("write")) had been sent, and may still be on its way. Run sync later to see what the server has."
        ]
    }

    var json: JSON {
        let leftAlone: [JSON] = plan.leftAlone.map {
            [
                "record": JSON($0.title),
                "fields": JSON(($0.fields + [$0.lostReference].compactMap { $0 }).map { JSON($0) }),
                "deleted": JSON($0.isDeleted), "in_use": JSON($0.isInUse),
            ]
        }
        return [
            "written": JSON(result?.total ?? plan.writes.count + plan.unsettled.count),
            "discarded": JSON(plan.discarded.count), "given_up": JSON(plan.givenUp.count),
            "left_alone": JSON(leftAlone),
            "not_restored": JSON(plan.losses.map { ["record": JSON($0.title), "what": JSON($0.part.text)] }),
            "dry_run": JSON(isDryRun), "pending": JSON(result?.isQueued == true), "writes": plan.writes.json,
        ]
    }
}

extension UndoPlan.LeftAlone {
    fileprivate var line: Text {
        if let lostReference { return "  “\(title)” · its earlier \(lostReference) is gone" }
        if isDeleted { return "  “\(title)” · deleted since" }
        guard fields.isEmpty else {
            return
                "  “\(title)” · \(fields.joined(separator: ", ")) · \(isForbidden ? "a rule forbids going back" : "changed since")"
        }
        return "  “\(title)” · \(isInUse ? "referred to" : "edited"), so it is not deleted"
    }
}

extension UndoPlan.Loss.Part {
    fileprivate var text: String {
        switch self {
        case .reference(let field, let name): "\(field): “\(name)” no longer exists"
        case .readOnlyValue(let field): "\(field): only the server can set it"
        case .referrers(let collection, let count):
            "the references to it from \(count.counting(collection.singular, plural: collection.plural))"
        }
    }
}
