import Domain
import Foundation
import Presentation

extension RecordCommands {
    /// `edit --editor`. The text is removed only once it has been saved or queued, or if it changes nothing.
    func editInEditor(_ form: RecordFormViewModel<Fields>, _ context: Context) async throws {
        let original = RecordText(try await form.loadBase())
        let path = "\(context.shell.host.stateFolder)/edit-\(uniqueID()).txt"
        do {
            try FileManager.default.createDirectory(
                atPath: context.shell.host.stateFolder, withIntermediateDirectories: true)
            try Data(original.text.utf8).write(to: URL(filePath: path))
        } catch { throw AppError.storage(.other, path: path) }
        // Nothing else may write to the terminal while the editor has it.
        await context.shell.background.stop()  // feature: Offline
        while true {
            do {
                try await submitText(at: path, over: original, to: form, context)
                unlink(path)
                return
            } catch {
                var failure = Failure(error)
                // An edit of the same text can cure these, and no others.
                let isFixable = failure.code.name == "invalid_input" || failure.error == nil
                if isFixable, context.canAsk, !context.has(.yes) {
                    context.show(failure: failure)
                    if await context.confirm("Edit it again?") { continue }
                }
                failure.advice += " Your text is kept in \(path)"
                throw failure
            }
        }
    }

    private func submitText(
        at path: String, over original: RecordText, to form: RecordFormViewModel<Fields>, _ context: Context
    )
        async throws
    {
        guard await context.console.edit(fileAt: path) else {
            throw Failure("The editor failed, so nothing was saved.", "Check EDITOR.")
        }
        guard let text = try? String(contentsOfFile: path, encoding: .utf8) else {
            throw AppError.invalid("file", .breaksRule("It is not UTF-8 text."))
        }
        let before = try original.input()
        let changed = try RecordText(text: text, schema: Fields.schema).input().filter { before[$0.key] != $0.value }
        // On the line, so that `retry` sends these values and opens no editor.
        context.invocation[editor] = nil
        for (parameter, field) in zip(fields, Fields.schema.fields) {
            context.invocation[parameter] = changed[field.name]
            form.draft[field.name] = try await names.value(parameter, of: field, context)
        }
        await form.submit()
        try await report(form, "Saved", context)
    }
}

/// A record as lines of `field: value`. A value goes on in the lines below it that are indented.
struct RecordText {
    let text: String
    let schema: Schema

    init(text: String, schema: Schema) {
        self.text = text
        self.schema = schema
    }

    init(_ record: AnyRecord) {
        let fields = record.schema.fields.filter { !$0.isLongText } + record.schema.fields.filter(\.isLongText)
        let lines = fields.map { "\($0.name): " + Self.lines(of: record.fields.text(of: $0)).joined(separator: "\n  ") }
        let help = "# Save and leave to apply. Indent a value's further lines by two spaces.\n"
        self.init(text: help + lines.joined(separator: "\n") + "\n", schema: record.schema)
    }

    /// A field whose line is missing is left as it is.
    func input() throws(AppError) -> RecordInput {
        var values: [String: [Substring]] = [:]
        var current: String?
        for line in Self.lines(of: String(text.trimmingPrefix("\u{FEFF}"))) where !line.hasPrefix("#") {
            // By code point, since an accent that follows a space would join it.
            let scalars = line.unicodeScalars
            if scalars.first?.properties.isWhitespace != false, let current {
                values[current]?.append(Substring(scalars.dropFirst(scalars.starts(with: "  ".unicodeScalars) ? 2 : 1)))
            } else if !line.trimmed.isEmpty {
                let name = Substring(scalars.prefix { $0 != ":" })
                guard name != line, let field = schema.field(name.trimmed.lowercased()) else {
                    throw .invalid(String(name.prefix(30)), .notOneOf(schema.fields.map(\.name)))
                }
                guard values[field.name] == nil else { throw .invalid(field.name, .breaksRule("It is given twice.")) }
                let value = scalars.drop { $0 != ":" }.dropFirst()
                values[field.name] = [Substring(value.dropFirst(value.first == " " ? 1 : 0))]
                current = field.name
            }
        }
        return values.mapValues { $0.reversed().drop { $0.trimmed.isEmpty }.reversed().joined(separator: "\n") }
    }

    private static func lines(of text: String) -> [Substring] {
        text.split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" }
    }
}
