import StrataDomain
import StrataPresentation

/// Shows the path of one command down through the layers and back, for the `trace` command.
struct TraceView: View {
    let steps: [Trace.Step]
    let leftOut: Int
    let showsCode: Bool

    func lines(width: Int?) -> [Text] {
        guard !steps.isEmpty else { return [Text("That command used no layer below the shell.", .dim)] }
        let rest = leftOut > 0 ? [Text("and \(leftOut.counting("more step"))", .dim)] : []
        return steps.flatMap { $0.place.lines(labelled: $0.part, saying: $0.text, showsCode: showsCode, width: width) }
            + rest
    }

    var notices: [String] {
        let parts = Set(steps.map(\.part))
        let skipsUseCase = parts.contains("repository") && !parts.contains("use case")
        return (skipsUseCase ? ["The use case is not shown, because it validated nothing."] : [])
            + (showsCode ? steps.map(\.place).noticeIfNotAtHand : [])
    }

    var json: JSON {
        let all = steps.map {
            JSON(members: [("part", JSON($0.part)), ("text", JSON($0.text))] + $0.place.members(withCode: showsCode))
        }
        return ["steps": JSON(all), "left_out": JSON(leftOut)]
    }
}

extension Trace.Step {
    fileprivate var place: SourcePlace { SourcePlace(file: file, line: line) }
}
