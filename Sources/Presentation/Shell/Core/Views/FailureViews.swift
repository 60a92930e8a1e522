import Domain

extension UserMessage: View {
    func lines(width: Int?) -> [Text] {
        guard !details.isEmpty else { return [Text(text, .red) + " " + Text(advice)] }
        let each = details.map { detail in
            "  " + Text((detail.row.map { "row \($0), " } ?? "") + detail.field, .bold) + ": " + Text(detail.text)
        }
        return [Text(text, .red)] + each + [Text(advice)]
    }

    var json: JSON { ["error": body] }

    var body: JSON {
        let fields = details.map { detail in
            JSON(
                members: [("field", JSON(detail.field)), ("message", JSON(detail.text))]
                    + (detail.row.map { [("row", JSON($0))] } ?? []))
        }
        return ["code": JSON(code.name), "message": JSON(text + " " + advice), "fields": JSON(fields)]
    }
}

/// The last failure's way through the layers.
struct WhyView: View {
    private static let indent = 16
    let failure: RecordedFailure?

    func lines(width: Int?) -> [Text] {
        guard let failure else { return ["Nothing has failed yet. Cause something with fault; see help fault."] }
        return [(Text("Failed \(failure.time.age): ", .dim) + Text(failure.command.quoted, .bold)).truncated(to: width)]
            + failure.steps.flatMap { lines(for: $0, width: width) }
    }

    private func lines(for step: Trail.Step, width: Int?) -> [Text] {
        let name = step.layer.rawValue.prefix(1).uppercased() + step.layer.rawValue.dropFirst()
        let place = Text("\(step.file.split(separator: "/").last ?? ""):\(step.line)", .dim)
        var body = Text.wrapping("\(step.saw) → \(step.made)", to: width.map { $0 - Self.indent })
        let gap = width.map { $0 - Self.indent - body[body.count - 1].width - place.width } ?? 2
        if gap >= 2 {
            body[body.count - 1] = body[body.count - 1] + .spaces(gap) + place
        } else {
            body.append(.spaces((width ?? 0) - Self.indent - place.width) + place)
        }
        return body.enumerated().map {
            ($0 == 0 ? Text(name, .cyan) + .spaces(Self.indent - name.count) : .spaces(Self.indent)) + $1
        }
    }

    var json: JSON {
        let steps: [JSON] = (failure?.steps ?? []).map {
            [
                "layer": JSON($0.layer.rawValue), "saw": JSON($0.saw), "made": JSON($0.made), "file": JSON($0.file),
                "line": JSON($0.line),
            ]
        }
        return [
            "command": JSON(failure?.command.quoted), "failed_at": JSON(failure?.time.rfc3339), "steps": JSON(steps),
        ]
    }
}
