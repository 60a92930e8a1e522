package import EngineDomain
import EnginePresentation
package import StrataCommands
import StrataDomain
import StrataPresentation
package import StrataTerminal

extension LoginCommand {
    /// Returns the closure for `LoginCommand.otherWay`. It shows the address and the code, and waits for the user to
    /// sign in.
    package static func inBrowser(_ useCase: @escaping Provider<(any DeviceLoginUseCase)?>) -> OtherWay {
        { context in
            guard let useCase = try context.useCase(useCase) else { return nil }
            guard
                context.invocation.command?.name != "login"
                    || context.invocation.arguments.count == context.invocation.globalArguments.count
            else {
                throw context.invocation.misuse(
                    "This server signs in through a browser, so login takes no name or password.")
            }
            let model = try context.model { DeviceLoginViewModel(useCase) }
            await model.signIn { code in
                context.console.notice(
                    ["Open " + Text(code.address, .cyan) + " and enter the code " + Text(code.userCode, .bold)]
                        + (code.completeAddress.map { ["Or open " + Text($0, .cyan)] } ?? []))
                context.console.hint("Waiting for up to \(code.lifetime.displayText); Ctrl-C gives up.")
            }
            return try model.result()
        }
    }
}
