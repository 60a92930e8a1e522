import StrataFakes
import StrataTerminal
import Testing

@testable import StrataCommands
@testable import StrataDomain
@testable import StrataShellTestSupport
@testable import StrataTestSupport

@MainActor
struct DemoCommandTests {
    private struct Faults: FaultControl {
        let all = Shared<[Fault]>([])

        func add(_ fault: Fault) -> [Fault] {
            all.update {
                $0.append(fault)
                return $0
            }
        }
        func faults() -> [Fault] { all.value }
        func clear() { all.update { $0 = [] } }
    }

    let shell = TestShell()

    @Test func aFaultIsSetListedAndCleared() async {
        let faults = Faults()
        let result = await shell.run(
            "fault status 503 --times 2", "fault clear", "fault list", with: [FaultCommands { _ in faults }])
        #expect(result.screen == "Fault: status 503, for the next 2 requests.\nNo fault is set.\nNo fault is set.")
    }

    @Test func serveStartsOnTheChosenPortAndEndsOnControlC() async throws {
        var statuses: [Int32] = []
        let console = FakeConsole(typing: [], isPerson: false)
        let serve = ServeCommand(start: { "port \($0), faults \($1)" }, exit: { statuses.append($0) })
        let running = shell.make(console, with: [serve])
        let serving = Task { await running.run(["serve", "--port", "9", "--faults"]) }
        try await eventually { console.screen.hasPrefix("port 9, faults true") }
        _ = running.interrupt()
        _ = await serving.value
        #expect(statuses == [130])
    }

    @Test func theTourStopsAndCleansUpWhenACommandEndsOtherwiseThanItSays() async {
        var wasRemoved = false
        let tour = Tour(endingWith: []) {
            Tour.Sandbox(makeShell: { shell.make() }, login: { _ in AnyLogin() }, remove: { wasRemoved = true })
        }
        // This shell has no `fault`, which the third stop needs.
        let result = await shell.run("tour", with: [tour])
        #expect(
            result.screen.hasSuffix("tour› fault expired\nThat did not end as the tour expects. See the message above.")
        )
        #expect(wasRemoved)
    }

    private struct AnyLogin: LoginUseCase {
        let needsEmail = true

        func errors(name: String, password: Password) -> [FieldError] { [] }
        func login(name: String, password: Password) -> Account { .sample }
    }
}
