import Foundation
import StrataDomain
import StrataPresentation

// The interactive shell: shows the prompt, reads a line and runs it, until the user leaves.
extension Shell {
    func runInteractively() async -> Int32 {
        console.configure(colour: !options.has(.noColor), verbose: false)
        greet()
        while !isLeaving {
            let context = Context(in: self)
            for group in groups { group.willPrompt(context) }
            let input = await interruptibly { [self] in
                await console.readCommand(prompt: prompt, historyPath: host.stateFolder + "/history") { line in
                    // `sync` cannot deadlock here: the line editor has its own thread, and the main actor is idle.
                    DispatchQueue.main.sync { Completer(context: context).complete(line) }
                }
            }
            switch input {
            case .interrupted: continue
            case .ended: isLeaving = true
            case .tooLong: refuse(.lineTooLong)
            case .line(let line): await run(line: line)
            }
        }
        await background.stop()
        for group in groups { group.shellWillEnd(Context(in: self)) }
        return 0
    }

    /// Redraws the prompt if the shell is waiting for input and the prompt's text has changed.
    package func updatePrompt() { console.setPrompt(prompt) }

    /// Anything that cannot be read is left out of the prompt. The first command that needs it reports the error.
    private var prompt: Text {
        let context = Context(in: self)
        var prompt = Prompt(server: (try? context.identity().server.name) ?? host.program)
        for group in groups { group.decorate(&prompt, context) }
        return prompt.text
    }

    /// A pasted line may contain several commands. They stop at the first failure, as they do in a script.
    private func run(line: String) async {
        let commands: [[String]]
        do { commands = try Words.commands(in: line) } catch {
            console.addToHistory(line, lasting: false)
            refuse(error)
            return
        }
        for (index, words) in commands.enumerated() where !isLeaving {
            let status = await interruptibly { await self.execute(words) }
            // A line that is not a command may be a password that was typed at the wrong moment, so it is not saved to
            // the history file.
            let kept = table.redacted(words, afterSuccess: status == 0)
            let keepsWholeLine = kept ?? words == words && commands.count == 1 && !line.contains("#" as Character)
            console.addToHistory(keepsWholeLine ? line : (kept ?? words).quoted, lasting: kept != nil)
            let rest = commands.count - index - 1
            if status != 0, rest > 0 {
                return console.notice("The pasted commands stopped here: \(rest.counting("more line")) did not run.")
            }
        }
    }

    private func greet() {
        let context = Context(in: self)
        do {
            let place = try context.identity().server.url ?? "built-in demo server"

            let tour = table.command(matching: ["tour"]) == nil ? "" : ", or tour"
            console.notice([Text(host.name + host.editionSuffix, .bold) + Text(" · \(place) · try help\(tour)", .dim)])
            for group in groups { group.shellDidStart(context) }
        } catch { context.show(failure: Failure(error)) }
    }
}
