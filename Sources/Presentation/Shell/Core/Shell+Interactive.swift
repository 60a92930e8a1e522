import Domain

// The prompt, and the loop around it.
extension Shell {
    func converse() async -> Int32 {
        let history = CommandHistory(path: host.historyPath)
        terminal.state.update { $0.wantsColour = options["--no-color"] == nil }
        greet()
        while !isLeaving {
            backgroundSync.start()
            let hooks = LineEditor.Hooks(complete: completer.complete)
            switch await interruptibly({
                await self.terminal.editLine(prompt: self.prompt, history: history, hooks: hooks)
            }) {
            case .interrupted: continue
            case .ended: isLeaving = true
            case .tooLong: _ = refuse(.lineTooLong, line: [])
            case .line(let line): await run(line: line, notingIn: history)
            }
        }
        await stopBackgroundWork()
        if let unsent = try? useCases(with: options).status.status().unsent, unsent > 0 {
            terminal.notice("The outbox keeps \(unsent.counting("unsent write")) for next time.")
        }
        return 0
    }

    var completer: Completer {
        Completer(
            items: mode == .oneShot ? [:] : memory(for: try? useCases(with: options)).shown,
            servers: (try? provider.servers.list().servers.map(\.name)) ?? [], dialects: provider.servers.dialects)
    }

    /// Redraws the prompt if it is waiting and has changed.
    func updatePrompt() { terminal.setPrompt(prompt) }

    /// What cannot be read is left out here, and reported by the first command that needs it.
    var prompt: Text {
        let app = try? useCases(with: options)
        let status = try? app?.status.status()
        let name = status?.account.map { $0.loginName.prefix { $0 != "@" } + "@" } ?? ""
        let isOffline = options["--offline"] != nil || status?.connectivity.isOnline == false
        let marks = [
            isOffline ? "offline" : nil, status.flatMap { $0.unsent > 0 ? "\($0.unsent.grouped) unsent" : nil },
        ].compactMap { $0 }
        return Text(name + (app?.server.name ?? "strata"), .cyan)
            + Text(marks.isEmpty ? "" : " (\(marks.joined(separator: ", ")))", .yellow) + "› "
    }

    /// A pasted line may hold several commands. As in a script, they stop at the first failure.
    private func run(line: String, notingIn history: CommandHistory) async {
        let commands: [[String]]
        do { commands = try Words.commands(in: line) } catch {
            history.add(line, lasting: false)
            _ = refuse(error, line: [])
            return
        }
        for (index, words) in commands.enumerated() where !isLeaving {
            let status = await interruptibly { await self.execute(words) }
            // A word that is no command may be a password that was typed too early or too late, so it does not last.
            let kept = words.fitToKeep(afterSuccess: status == 0)
            let isWhole = kept ?? words == words && commands.count == 1 && !line.contains("#")
            history.add(isWhole ? line : (kept ?? words).quoted, lasting: kept != nil)
            guard status != 0, case let rest = commands.count - index - 1, rest > 0 else { continue }
            return terminal.notice("That stopped the paste: \(rest.counting("more line")) did not run.")
        }
    }

    private func greet() {
        do {
            let app = try useCases(with: options)
            let place = app.server.url ?? "built-in demo server"
            terminal.notice([Text("Strata", .bold) + Text(" · \(place) · try help, or tour", .dim)])
            guard app.accountID == nil else { return }
            terminal.notice([
                app.server.url == nil
                    ? "Sign in with: login demo@example.com   (password: demo-password)" : "Sign in with: login"
            ])
        } catch { terminal.notice(UserMessage(error).lines(width: nil)) }
    }
}
