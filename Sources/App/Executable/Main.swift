import Composition
import Foundation
import Shell

@main
@MainActor
enum Main {
    static func main() async {
        // Whatever creates a file or a folder, libedit included, makes it private.
        umask(0o077)
        let environment = ProcessInfo.processInfo.environment
        let terminal = Terminal(environment: environment)
        let app = ShellApp(environment: environment, terminal: terminal)
        let shell = app.makeShell()
        terminal.handleSignals(
            interrupt: { Task { @MainActor in if !shell.interrupt() { terminal.exit(130) } } },
            prepareToEnd: { await app.strata.finishRefreshes() })
        let status = await shell.run(Array(CommandLine.arguments.dropFirst()))
        await app.strata.close()
        terminal.exit(status)
    }
}
