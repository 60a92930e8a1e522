import EngineDomain
import EnginePresentation
import Foundation
import StrataDomain
import StrataPresentation
import StrataTerminal

extension Parameter {
    static let editor = option("--editor", summary: "Edit the record in the program that EDITOR names.")
}

extension RecordCommands {
    /// Implements `edit --editor`. The temporary file is removed only after the edit is saved or queued, or if it
    /// changes nothing.
    func editInEditor(_ context: Context) async throws {
        guard !fields.contains(where: context.has) else { throw context.invocation.misuse("--editor takes no fields.") }
        let form = try await form(editing: context)
        let original = RecordText(try await form.loadBase())
        let path = "\(context.shell.host.stateFolder)/\(try context.identity().draftPrefix)\(uniqueID()).txt"
        do {
            try FileManager.default.createDirectory(
                atPath: context.shell.host.stateFolder, withIntermediateDirectories: true)
            try Data(original.text.utf8).write(to: URL(filePath: path))
        } catch { throw AppError.storage(.other, path: path) }
        // Stop background work, which must not write to the terminal while the editor is open.
        await context.shell.background.stop()
        while true {
            do {
                try await submitText(at: path, over: original, to: form, context)
                unlink(path)
                return
            } catch {
                var failure = Failure(error)
                // Only these failures can be fixed by editing the text again.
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
        guard await context.fullConsole.edit(fileAt: path) else {
            throw Failure("The editor failed, so nothing was saved.", "Check EDITOR.")
        }
        guard let text = try? String(contentsOfFile: path, encoding: .utf8) else {
            throw AppError.invalid("file", .breaksRule("It is not UTF-8 text."))
        }
        let before = try original.input()
        let changed = try RecordText(text: text, schema: Fields.schema).input().filter { before[$0.key] != $0.value }
        // Put the values in the command line, so that `retry` sends them without opening the editor.
        context.invocation[.editor] = nil
        for (parameter, field) in zip(fields, Fields.schema.editableFields) {
            context.invocation[parameter] = changed[field.name]
            form.draft[field.name] = try names.value(parameter, of: field, context)
        }
        await form.submit()
        try await report(form, "Saved", context)
    }
}

extension Identity {
    /// The prefix of the names of this account's draft files. Without an account, it matches the drafts of every
    /// account on the server.
    fileprivate var draftPrefix: String {
        "edit-\([server.identity].checksum)-" + (accountID.map { "\([$0].checksum)-" } ?? "")
    }
}

extension Shell {
    /// Removes the editor's draft files of one account or, if `identity` has no account, of a whole server.
    func removeDrafts(of identity: Identity) {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: host.stateFolder)) ?? []
        for name in names where name.hasPrefix(identity.draftPrefix) { unlink(host.stateFolder + "/" + name) }
    }
}
