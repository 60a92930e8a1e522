import StrataFakes
import Testing

@MainActor
struct UserCommandTests {
    let shell = TestShell()

    @Test func anEditShowsTheSavedProfile() async {
        #expect(await shell.run("profile edit name=New").screen.hasPrefix("New\n"))
    }

    @Test func anEditWithNoFieldIsWrongUsage() async {
        #expect(await shell.run("profile edit").status == 2)
        #expect(shell.users.behaviour.calls == [])
    }
}
