package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// A failure that the demo server simulates.
package struct Fault: Equatable, Codable, Sendable {
    /// The kinds of fault, for help and tab completion. Only the server validates the kind that the user enters.
    static let kinds = [
        ("status", "Does nothing, and replies with the status VALUE."),
        ("slow", "Waits VALUE seconds, 2 by default, and then answers."),
        ("stall", "Never answers."),
        ("drop-before", "Closes the connection without handling the request."),
        ("drop-after", "Handles the request, and closes the connection without a reply."),
        ("truncated", "Handles the request, and sends half of the reply."),
        ("html", "Handles the request, and replies with a Wi-Fi login page."),
        ("malformed", "Handles the request, and sends broken JSON."),
        ("empty", "Handles the request, and sends no body."),
        ("expired", "Makes the access token expire once, so that the app refreshes it."),
        ("revoked", "Ends the sign-in once."),
        ("offline", "Closes every connection, including WebSockets."),
        ("flaky", "Fails at random. VALUE is the share of requests, 0.3 by default."),
        ("gateway", "Answers as a proxy would, with status VALUE or 404."),
        ("bad-write", "Fails the next write with 500, whenever it is sent."),
        ("backup", "Makes a backup of the records immediately."),
        ("restore", "Restores that backup immediately."),
    ]

    package let kind: String
    /// The HTTP status, the number of seconds or the failure rate, for the kinds that take a value.
    package let value: Double?
    /// The number of requests that the fault affects. Nil means that the fault lasts until it is cleared.
    package let times: Int?
    package let retryAfter: Int?
    package let seed: Int?

    enum CodingKeys: String, CodingKey {
        case kind, value, times, seed
        case retryAfter = "retry_after"
    }
}

/// Sets, lists and clears the demo server's faults. Faults are not business logic, so they have no use case. Each
/// method throws `unsupported` if the server does not support faults.
package protocol FaultControl: Sendable {
    /// - Returns: All faults that are now active.
    func add(_ fault: Fault) async throws(AppError) -> [Fault]
    func faults() async throws(AppError) -> [Fault]
    func clear() async throws(AppError)
}

/// The `fault` commands, which make the demo server fail on purpose.
package struct FaultCommands: CommandGroup {
    private let kind = Parameter.word("KIND") { _ in Fault.kinds.map(\.0) }
    private let value = Parameter.word("VALUE", required: false)
    private let times = Parameter.option("--times", "N", summary: "End the fault after this many requests.")
    private let retryAfter = Parameter.option(
        "--retry-after", "SECONDS", summary: "Send this value in the Retry-After header.")
    private let seed = Parameter.option("--seed", "N", summary: "Make a random fault repeat in the same way.")
    private let control: Provider<any FaultControl>

    package init(control: @escaping Provider<any FaultControl>) { self.control = control }

    package let topic = "Learning"

    package var commands: [Command] {
        var fault = Command(
            "fault", [kind, value, times, retryAfter, seed], "Make the demo server fail on purpose.",
            detail: "A fault lasts until it is cleared, or for --times requests.",
            example: "fault status 503 --times 5", run: add)
        fault.terms = Fault.kinds
        return [
            fault,
            Command("fault list", [], "List the faults that are set.") {
                $0.show(FaultsView(faults: try await $0.useCase(control).faults()))
            },
            Command("fault clear", [], "Clear every fault.") { context in
                try await context.useCase(control).clear()
                context.show(FaultsView(faults: []))
            },
        ]
    }

    /// Reminds the user of active faults. The built-in server keeps its faults between runs, so a forgotten fault would
    /// be confusing.
    package func shellDidStart(_ context: Context) {
        guard (try? context.identity())?.server.url == nil else { return }
        context.shell.background.start(for: Self.self) {
            await RequestOptions.$current.withValue(RequestOptions(isBackground: true)) {
                guard let faults = try? await context.useCase(control).faults(), !faults.isEmpty else { return }
                context.console.notice(FaultsView(faults: faults).lines(width: nil))
            }
        }
    }

    private func add(_ context: Context) async throws {
        let number = context[value].flatMap { Double($0) }
        guard number?.isFinite == true || !context.has(value) else {
            throw context.invocation.misuse("VALUE must be a number.")
        }
        let fault = Fault(
            kind: context[kind] ?? "", value: number, times: try context.number(times),
            retryAfter: try context.number(retryAfter),
            seed: try context.number(seed))
        let view = FaultsView(faults: try await context.useCase(control).add(fault))
        switch fault.kind {
        case "backup": context.show(Sentence(text: "The demo server has made a backup.", json: view.json))
        case "restore": context.show(Sentence(text: "The demo server has restored its backup.", json: view.json))
        default: context.show(view)
        }
    }
}
