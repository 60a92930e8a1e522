import Foundation
import StrataDomain

/// The file and line of a step that `why` or `trace` shows. `file` is empty if the step has no source location.
struct SourcePlace {
    private static let indent = 16

    let file: String
    let line: Int

    private var fileName: String { String(file.split(separator: "/").last ?? "") }

    /// Formats a step: its label, its text, and this file and line at the right edge.
    func lines(labelled label: String, saying text: String, showsCode: Bool, width: Int?) -> [Text] {
        let room = width.map { $0 - Self.indent }
        var body = Text.wrapping(text, to: room)
        if !file.isEmpty {
            let place = Text("\(fileName):\(line)", .dim)
            let gap = room.map { $0 - body[body.count - 1].width - place.width } ?? 2
            if gap >= 2 {
                body[body.count - 1] = body[body.count - 1] + .spaces(gap) + place
            } else {
                body.append(.spaces((room ?? 0) - place.width) + place)
            }
        }
        if showsCode { body += code.flatMap { Text.wrapping($0, to: room.map { $0 - 2 }, .green) }.map { "│ " + $0 } }
        return body.enumerated().map {
            ($0 == 0 ? Text(label.capitalizedFirst, .cyan) + .spaces(Self.indent - label.count) : .spaces(Self.indent))
                + $1
        }
    }

    func members(withCode: Bool) -> [(String, JSON)] {
        [("file", JSON(file)), ("line", JSON(line))] + (withCode ? [("code", JSON(code.map { JSON($0) }))] : [])
    }

    /// The paths of the project's source files. The project is searched for in each parent folder of the executable,
    /// and then in the working directory.
    private static let sourceFiles: [String] = {
        let program =
            (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/exe")) ?? CommandLine.arguments[0]
        let above = program.indices.filter { program[$0] == "/" }.reversed().map { String(program[..<$0]) }
        let projects = (above + ["."]).lazy.map { project in
            ["/Sources/", "/Engine/", "/Sync/", "/Support/", "/.build/checkouts/"].map { project + $0 }.flatMap {
                folder in
                ((try? FileManager.default.subpathsOfDirectory(atPath: folder)) ?? []).map { folder + $0 }
            }
        }
        // Check for this very file, because another project may have files with the same names as this one.
        return projects.first { $0.contains { $0.hasSuffix("/Terminal/Views/SourcePlace.swift") } } ?? []
    }()

    /// The source code of this line. If the line before it is a `case` label, that line is included too.
    fileprivate var code: [String] {
        guard !file.isEmpty, let path = Self.sourceFiles.first(where: { $0.hasSuffix("/" + fileName) }),
            let lines = try? String(contentsOfFile: path, encoding: .utf8).split(
                separator: "\n", omittingEmptySubsequences: false),
            line >= 2, line <= lines.count
        else { return [] }
        let (before, own) = (lines[line - 2].trimmed, lines[line - 1].trimmed)
        return before.hasPrefix("case ") && before.hasSuffix(":") ? [before, own] : [own]
    }
}

extension [SourcePlace] {
    var noticeIfNotAtHand: [String] {
        isEmpty || contains { !$0.code.isEmpty }
            ? []
            : [
                "The source code was not found. Run this command in the project's folder to see it."
            ]
    }
}
