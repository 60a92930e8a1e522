import Domain
import Foundation
import Presentation

/// The last failure's way through the layers.
struct WhyView: View {
    private static let indent = 16
    let failure: RecordedFailure?
    let showsCode: Bool

    func lines(width: Int?) -> [Text] {
        guard let failure else { return ["Nothing has failed yet."] }
        let heading = Text("Failed \(failure.failedAt.age): ", .dim) + Text(failure.command.quoted, .bold)
        return [heading.truncated(to: width)] + failure.steps.flatMap { lines(for: $0, width: width) }
    }

    var notices: [String] {
        guard showsCode, let steps = failure?.steps, steps.allSatisfy({ $0.code.isEmpty }) else { return [] }
        return ["The source is not at hand. Run this in the project's folder."]
    }

    private func lines(for step: Trail.Step, width: Int?) -> [Text] {
        let room = width.map { $0 - Self.indent }
        var body = Text.wrapping(step.file.isEmpty ? step.made : "\(step.saw) → \(step.made)", to: room)
        if !step.file.isEmpty {
            let place = Text("\(step.fileName):\(step.line)", .dim)
            let gap = room.map { $0 - body[body.count - 1].width - place.width } ?? 2
            if gap >= 2 {
                body[body.count - 1] = body[body.count - 1] + .spaces(gap) + place
            } else {
                body.append(.spaces((room ?? 0) - place.width) + place)
            }
        }
        if showsCode {
            body += step.code.flatMap { Text.wrapping($0, to: room.map { $0 - 2 }, .green) }.map { "│ " + $0 }
        }
        let name = step.layer.rawValue.capitalizedFirst
        return body.enumerated().map {
            ($0 == 0 ? Text(name, .cyan) + .spaces(Self.indent - name.count) : .spaces(Self.indent)) + $1
        }
    }

    var json: JSON {
        let steps = (failure?.steps ?? []).map { step in
            let members = [
                ("layer", JSON(step.layer.rawValue)), ("saw", JSON(step.saw)), ("made", JSON(step.made)),
                ("file", JSON(step.file)),
                ("line", JSON(step.line)),
            ]
            return JSON(members: members + (showsCode ? [("code", JSON(step.code.map { JSON($0) }))] : []))
        }
        return [
            "command": JSON(failure?.command.quoted), "failed_at": JSON(failure?.failedAt.rfc3339),
            "steps": JSON(steps),
        ]
    }
}

extension Trail.Step {
    fileprivate var fileName: String { String(file.split(separator: "/").last ?? "") }

    /// The step's line, after the `case` that leads to it if that stands on the line before. The source is looked for
    /// in the working folder, and in each folder above the program.
    fileprivate var code: [String] {
        let program =
            (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/exe")) ?? CommandLine.arguments[0]
        let above = program.indices.filter { program[$0] == "/" }.reversed().map { String(program[..<$0]) }
        for folder in (["."] + above).flatMap({ [$0 + "/Sources/", $0 + "/Engine/"] }) {
            guard
                let path = (try? FileManager.default.subpathsOfDirectory(atPath: folder))?.first(where: {
                    $0.hasSuffix("/" + fileName)
                }),
                let lines = try? String(contentsOfFile: folder + path, encoding: .utf8).split(
                    separator: "\n", omittingEmptySubsequences: false),
                line >= 2, line <= lines.count
            else { continue }
            let before = lines[line - 2].trimmed
            let own = lines[line - 1].trimmed
            return before.hasPrefix("case ") && before.hasSuffix(":") ? [before, own] : [own]
        }
        return []
    }
}

extension String {
    package var capitalizedFirst: String { prefix(1).uppercased() + dropFirst() }
}
