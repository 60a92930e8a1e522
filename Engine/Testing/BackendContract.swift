public import EngineDomain
public import EngineRoot
import Foundation
public import StrataDomain
import StrataInfrastructure
import Synchronization

/// Tests that a backend meets the engine's requirements. It runs against a real server, with one collection of any app.
@MainActor
public struct BackendContract<Fields: RecordFields> {
    /// A requirement that the backend does not meet.
    public struct Breach: Error, CustomStringConvertible {
        /// The requirement, as a sentence.
        public let description: String
    }

    private let app: AppDefinition
    private let server: ServerProfile
    private let account: (name: String, password: Password)
    private let fill: (inout Fields, Int) -> Void

    /// - Parameters:
    ///   - server: A server that the test may write to. The account must have no records in this collection yet.
    ///   - fill: Gives a record valid values. Each number must give a different title, and no other field may depend on
    ///     the number.
    public init(
        _ app: AppDefinition, on server: ServerProfile, name: String, password: String,
        fill: @escaping (inout Fields, Int) -> Void
    ) {
        self.app = app
        self.server = server
        account = (name, Password(password))
        self.fill = fill
    }

    /// Signs in on two simulated machines, and tests online writes, offline writes, a conflict and a lost reply.
    /// - Throws: A `Breach`, or the `AppError` of a request that failed.
    public func check() async throws {
        let home = NSTemporaryDirectory() + "backend-contract-" + uniqueID()
        defer { try? FileManager.default.removeItem(atPath: home) }
        let network = Network()
        let mine = try await signIn(at: home + "/mine", through: network)
        let theirs = try await signIn(at: home + "/theirs", through: Network())
        let wrong = await capture { () async throws(AppError) in
            try await mine.online.login.login(name: account.name, password: Password("not the password"))
        }
        try require(wrong == .failure(.invalidCredentials), "A wrong password is told from any other failure.")
        try await checkEdits(mine, theirs)
        try await checkLostReply(mine, on: network)
        for number in 100..<130 { _ = try await mine.stored.add { fill(&$0, number) } }
        try await sync(mine)
        try require(try await all(in: theirs.records).count == 31, "A list has every record, over any number of pages.")
    }

    private func checkEdits(_ mine: Machine, _ theirs: Machine) async throws {
        let first = try await saved(mine.records.add { fill(&$0, 1) })
        let seen = try await theirs.records.record(withID: first.id).value
        try require(seen.fields == first.fields, "What one machine adds, another reads.")

        _ = try await mine.records.edit(first) { fill(&$0, 2) }
        let copy = try await mine.stored.record(withID: first.id).value
        try require(copy.fields != first.fields, "A saved edit reaches the stored copy.")
        let queued = try await saved(mine.stored.edit(copy) { fill(&$0, 3) })
        try await sync(mine)
        let latest = try await theirs.records.record(withID: first.id).value
        try require(latest.erased.title == queued.erased.title, "An offline edit is saved by a sync.")

        let stale = await capture { () async throws(AppError) in try await theirs.records.edit(seen) { fill(&$0, 4) } }
        guard case .failure(.conflict(.changedElsewhere)) = stale else {
            throw Breach(description: "An edit of a field that has changed since is a conflict.")
        }
        _ = try await theirs.records.delete(latest)
        try require(try await all(in: mine.records).isEmpty, "What one machine deletes leaves another's copy.")
    }

    private func checkLostReply(_ mine: Machine, on network: Network) async throws {
        _ = try await mine.stored.add { fill(&$0, 5) }
        network.losesNextWritesReply.withLock { $0 = true }
        _ = try await mine.online.sync.sync()
        // If the backend cannot safely resend a create, the entry waits for the user. Accept the record on the server,
        // as a user would.
        for line in try await mine.online.outbox.lines() where line.isParked {
            _ = try await mine.online.outbox.resolve(line.entry.number, for: .theirs, except: [])
        }
        try await sync(mine)
        try require(try await all(in: mine.records).count == 1, "A create whose reply is lost is saved once.")
    }

    private struct Machine {
        let online, offline: UseCases
        var records: any RecordUseCase<Fields> { online[Fields.self] }
        var stored: any RecordUseCase<Fields> { offline[Fields.self] }
    }

    private func signIn(at home: String, through network: Network) async throws -> Machine {
        let root = Strata(app, transport: network, folders: Folders(root: home), secrets: SecretStore(keyring: nil))
        _ = try await root.useCases(for: server).login.login(name: account.name, password: account.password)
        return Machine(
            online: try root.useCases(for: server, mode: .never), offline: try root.useCases(for: server, mode: .always)
        )
    }

    private func sync(_ machine: Machine) async throws {
        let report = try await machine.online.sync.sync()
        if let problem = report.problem { throw problem }
        try require(report.left == 0, "A sync empties the outbox.")
    }

    private func all(in records: any RecordUseCase<Fields>) async throws -> [Record<Fields>] {
        try await records.page(1, of: RecordQuery(pageSize: nil)).value.elements
    }

    private func saved(_ result: WriteResult<Fields>) throws -> Record<Fields> {
        guard let record = result.record else { throw Breach(description: "A write answers with its record.") }
        return record
    }

    private func require(_ holds: Bool, _ promise: String) throws {
        guard holds else { throw Breach(description: promise) }
    }
}

/// A real transport that can be told to lose the reply to the next write.
private final class Network: HTTPTransport {
    let losesNextWritesReply = Mutex(false)
    private let curl = CurlTransport()

    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        let response = try await curl.send(request)
        let isLost = losesNextWritesReply.withLock { loses in
            defer { loses = loses && request.body == nil }
            return loses && request.body != nil
        }
        if isLost { throw NetworkError(.transport(.connectionLost), mayHaveBeenSaved: true) }
        return response
    }
}
