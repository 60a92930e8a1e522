import EngineTesting
import SampleCommands
import Testing

@MainActor
@Test func aboutNamesTheApp() async {
    #expect(await FakeShell.run("about --json", with: [AboutCommand()]).screen == #"{"name":"Sample"}"#)
}
