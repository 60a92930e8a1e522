import Domain

struct ImportView: View {
    let progress: ImportViewModel.Progress
    let isOffline: Bool
    private var plan: ImportPlan { progress.plan }

    func lines(width: Int?) -> [Text] {
        let (added, changed, unchanged) = (plan.added.grouped, plan.changed.grouped, plan.unchanged.grouped)
        switch (progress.written, plan.history) {
        case (nil, .interrupted):
            return ["This file's rows are in the outbox already. Importing it again would send the rest."]
        case (nil, _):
            return sample.map { $0.truncated(to: width) } + [
                "Would add \(added), change \(changed) and leave \(unchanged) alone."
            ]
        case (_, .interrupted) where isOffline: return ["This file's rows are in the outbox already."]
        case (let written?, .interrupted):
            return ["Finished the interrupted import: sent \(written.counting("more row"))."]
        case _ where isOffline: return ["Queued \(added) to add and \(changed) to change, and left \(unchanged) alone."]
        default: return ["Added \(added), changed \(changed) and left \(unchanged) alone."]
        }
    }

    private var sample: [Text] {
        let lines: [Text] = plan.sample.map { row, write in
            let changes =
                write.isCreate
                ? [] : write.writtenFields.map { " · \($0): \(write.base.fields[$0]) → \(write.mine?[$0] ?? "")" }
            return Text("row \(row)  ", .dim) + "\(write.operation) “\(write.base.fields.name)”\(changes.joined())"
        }
        let rest = plan.added + plan.changed - lines.count
        return lines + (rest > 0 ? [Text("and \(rest.grouped) more", .dim)] : [])
    }

    var json: JSON {
        [
            "added": JSON(plan.added), "changed": JSON(plan.changed), "unchanged": JSON(plan.unchanged),
            "written": JSON(progress.written ?? 0), "resumed": JSON(plan.history == .interrupted),
            "dry_run": JSON(progress.written == nil), "pending": JSON(isOffline && progress.written != nil),
            "ignored_columns": JSON(plan.columns.ignored.map { JSON($0) }), "existing_names": JSON(plan.existingNames),
        ]
    }

    var notices: [String] {
        let ignored = plan.columns.ignored
        let warnings = [
            plan.misspellingWarning,
            plan.existingNamesWarning.map { $0 + " Choose with --match name or --match none." },
            plan.wouldAddAgain ? "This file has been imported before." : nil,
        ]
        return (ignored.isEmpty ? [] : ["Ignored these columns: \(ignored.joined(separator: ", "))."])
            + (progress.written == nil ? warnings.compactMap { $0 } : [])
    }
}

extension ImportPlan {
    var misspellingWarning: String? {
        let pairs = columns.misspelt.map { "\($0.heading) (\($0.meant)?)" }
        return pairs.isEmpty
            ? nil : "These columns look misspelt, and would be ignored: \(pairs.joined(separator: ", "))."
    }

    var existingNamesWarning: String? {
        guard existingNames > 0 else { return nil }
        return
            "\(existingNames.counting("name")) in the file \(existingNames == 1 ? "exists" : "exist") in the catalogue already."
    }
}

struct ExportView: View {
    let report: ExportReport
    let path: String

    func lines(width: Int?) -> [Text] {
        ["Exported \(report.count.counting("item")) to \(path), as \(report.format.rawValue.uppercased())."]
    }

    var json: JSON { ["exported": JSON(report.count), "file": JSON(path), "stale": JSON(report.source != .server)] }

    var notices: [String] {
        [
            report.source.label,
            report.unsent > 0 ? "It leaves out \(report.unsent.counting("unsent write")); run sync first." : nil,
        ]
        .compactMap { $0 }
    }
}

extension PictureViewModel.Outcome: View {
    func lines(width: Int?) -> [Text] {
        switch self {
        case .uploaded(let item): ["Uploaded the picture of “\(item.fields.name)”."]
        case .saved(let bytes): ["Saved the picture, \(bytes.asBytes)."]
        case .picture: []
        }
    }

    var json: JSON {
        switch self {
        case .uploaded(let item): ItemView(item: item).json
        case .saved(let bytes): ["bytes": JSON(bytes)]
        case .picture(let data): ["bytes": JSON(data.count)]
        }
    }
}
