package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// A way in which the demo server misbehaves.
package struct Fault: Equatable, Codable, Sendable {
    /// For help and completion. The server is the judge.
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
    /// The status, the seconds or the rate, for the kinds that take one.
    package let value: Double?
    /// How many requests it affects. Nil means until it is cleared.
    package let times: Int?
    package let retryAfter: Int?
    package let seed: Int?

    enum CodingKeys: String, CodingKey {
        case kind, value, times, seed
        case retryAfter = "retry_after"
    }
}

/// The demo server's faults. They are no part of the business, so they have no use case. Each method throws
/// `unsupported` if the server has none.
package protocol FaultControl: Sendable {
    /// - Returns: The faults that are set now.
    func add(_ fault: Fault) async throws(AppError) -> [Fault]
    func faults() async throws(AppError) -> [Fault]
    func clear() async throws(AppError)
}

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

    /// The built-in server keeps its faults between runs, which would puzzle someone who has forgotten one.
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
