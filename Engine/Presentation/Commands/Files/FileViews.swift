import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

struct ImportView: View {
    let plan: ImportPlan
    /// Nil for a dry run.
    var result: JobResult?
    var titles = Titles()

    private var isQueued: Bool { result?.isQueued == true }
    /// The number of rows that were sent or queued.
    private var written: Int? { result.map { plan.history == .interrupted ? $0.sent : plan.added + plan.changed } }

    func skippedLines(forPerson: Bool) -> [Text] {
        guard plan.skipped > 0 else { return [] }
        let heading = "\(result == nil ? "Would skip" : "Skipped") \(plan.skipped.counting("invalid row")):"
        return [Text(heading, .yellow)] + plan.skippedFaults.map(\.detail).lines(forPerson: forPerson)
    }

    func lines(width: Int?) -> [Text] {
        let added = plan.added.grouped
        let changed = plan.changed.grouped
        let unchanged = plan.unchanged.grouped
        switch (written, plan.history) {
        case (nil, .interrupted) where plan.sample.isEmpty:
            return ["This file's rows are in the outbox already. Importing it again would send the rest."]
        case (nil, _):
            return sample(width: width) + [
                "Would add \(added), change \(changed) and leave \(unchanged) alone."
            ]
        case (_, .interrupted) where isQueued && plan.sample.isEmpty:
            return ["This file's rows are in the outbox already."]
        case (let written?, .interrupted) where !isQueued:
            return ["Finished the interrupted import: sent \(written.counting("more row"))."]
        case _ where isQueued: return ["Queued \(added) to add and \(changed) to change, and left \(unchanged) alone."]
        default: return ["Added \(added), changed \(changed) and left \(unchanged) alone."]
        }
    }

    private func sample(width: Int?) -> [Text] {
        let rows = WriteRows(writes: plan.sample, titles: titles).rows(width: width.map { $0 - "row 1000".count })
        let lines = zip(plan.sample, rows).map { (Text("row \($0.notes.row ?? 0)", .dim) + $1).truncated(to: width) }
        return lines.screenful(width == nil ? lines.count : [Text].mostOnAScreen, of: plan.added + plan.changed)
    }

    var json: JSON {
        [
            "added": JSON(plan.added), "changed": JSON(plan.changed), "unchanged": JSON(plan.unchanged),
            "written": JSON(written ?? 0), "resumed": JSON(plan.history == .interrupted),
            "dry_run": JSON(written == nil), "pending": JSON(isQueued),
            "ignored_columns": JSON(plan.ignoredColumns.map { JSON($0) }), "existing_names": JSON(plan.existingNames),
            "skipped": JSON(plan.skipped), "skipped_rows": JSON(plan.skippedFaults.map(\.detail.json)),
        ]
    }

    var notices: [String] {
        let ignored = plan.ignoredColumns
        let warnings = [
            plan.misspellingWarning,
            plan.existingNamesWarning.map { $0 + " Choose with --match name or --match none." },
            plan.wouldAddAgain ? "This file has been imported before." : nil,
        ]
        return (ignored.isEmpty ? [] : ["Ignored these columns: \(ignored.joined(separator: ", "))."])
            + (written == nil ? warnings.compactMap { $0 } : [])
    }
}

extension ImportPlan {
    var misspellingWarning: String? {
        let pairs = misspeltColumns.map { "\($0.heading) (\($0.meant)?)" }
        return pairs.isEmpty
            ? nil : "These columns look misspelt or renamed, and would be ignored: \(pairs.joined(separator: ", "))."
    }

    var existingNamesWarning: String? {
        guard existingNames > 0 else { return nil }
        return
            "\(existingNames.counting("name")) in the file \(existingNames == 1 ? "exists" : "exist") already, such as “\(firstExistingName ?? "")”."
    }
}

struct ExportView: View {
    let report: ExportReport
    let path: String

    func lines(width: Int?) -> [Text] {
        [
            "Exported \(report.count.counting(report.collection.singular, plural: report.collection.plural)) to \(path), as \(report.format.rawValue.uppercased())."
        ]
    }

    var json: JSON { ["exported": JSON(report.count), "file": JSON(path), "stale": JSON(report.source != .server)] }

    var notices: [String] {
        [
            report.source.label,
            report.unsent > 0 ? "It leaves out \(report.unsent.counting("unsent write")); run sync first." : nil,
            report.isWhole || path.isEmpty
                ? nil : "It has only the rows and columns that you chose, so it is no backup.",
            report.pictures > 0 ? "It leaves out \(report.pictures.counting("picture")); image save keeps one." : nil,
            report.otherFields.isEmpty
                ? nil : "It leaves out the server's own fields: \(report.otherFields.joined(separator: ", ")).",
        ]
        .compactMap { $0 }
    }
}
