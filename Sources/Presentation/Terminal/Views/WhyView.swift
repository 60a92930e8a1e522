import StrataDomain
import StrataPresentation

/// Shows the path of the last failure through the layers, for the `why` command.
struct WhyView: View {
    let failure: RecordedFailure?
    let showsCode: Bool

    func lines(width: Int?) -> [Text] {
        guard let failure else { return ["Nothing has failed yet."] }
        let heading = Text("Failed \(failure.failedAt.age): ", .dim) + Text(failure.command.quoted, .bold)
        return [heading.truncated(to: width)]
            + failure.steps.flatMap { step in
                let text = step.file.isEmpty ? step.made : "\(step.saw) → \(step.made)"
                return step.place.lines(labelled: step.layer.rawValue, saying: text, showsCode: showsCode, width: width)
            }
    }

    var notices: [String] { showsCode ? (failure?.steps ?? []).map(\.place).noticeIfNotAtHand : [] }

    var json: JSON {
        let steps = (failure?.steps ?? []).map { step in
            let members = [("layer", JSON(step.layer.rawValue)), ("saw", JSON(step.saw)), ("made", JSON(step.made))]
            return JSON(members: members + step.place.members(withCode: showsCode))
        }
        return [
            "command": JSON(failure?.command.quoted), "failed_at": JSON(failure?.failedAt.rfc3339),
            "steps": JSON(steps),
        ]
    }
}

extension Trail.Step {
    fileprivate var place: SourcePlace { SourcePlace(file: file, line: line) }
}
