import StrataDomain
import StrataFakes
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataCommands

@MainActor
struct SignInCommandTests {
    let shell = TestShell()

    @Test(arguments: [("logout", 7), ("logout --discard-unsent", 0)])
    func theEnginesLogoutTakesThePlaceOfTheApps(line: String, status: Int32) async {
        let account = DefaultOfflineAccountUseCase(auth: shell.auth, data: FakeLocalData(unsent: 1))
        #expect(
            await shell.run(line, with: [LogoutCommand(account: { _ in account }, savedCopies: { [] })]).status
                == status)
    }

    @Test func aBrowserLoginShowsItsCodeAndTakesNoName() async {
        var login = LoginCommand(login: { _ in shell.auth }, account: { _ in shell.auth })
        login.otherWay = LoginCommand.inBrowser { _ in FakeDeviceLogin() }
        #expect(await shell.run("login", with: [login]).screen.contains("enter the code WDJB-MJHT"))
        #expect(await shell.run("login me@x.test", with: [login]).status == 2)
    }
}
