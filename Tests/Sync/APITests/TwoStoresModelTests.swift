import Foundation
import StrataSync
import Testing

@testable import StrataTestSupport

/// Two stores make seeded writes, while requests and replies are lost, syncs are cancelled and the apps restart.
/// Each new ticket has a unique title, and each edit adds a unique mark, so a lost or doubled write shows at the end.
struct TwoStoresModelTests {
    private final class App {
        let folder = TemporaryFolder()
        let remotes: [any Remote]
        let observed = Shared<[Synced<Ticket>]?>(nil)
        private(set) var store: SyncStore
        private var observer: Task<Void, any Error>?

        init(_ remotes: [any Remote]) throws {
            self.remotes = remotes
            store = try SyncStore(folder: URL(filePath: folder.path), remotes: remotes)
            try restart()
        }

        deinit { observer?.cancel() }

        func restart() throws {
            observer?.cancel()
            store = try SyncStore(folder: URL(filePath: folder.path), remotes: remotes)
            observer = Task { [store, observed] in
                for try await rows in store.observe(Query<Ticket>()) {
                    observed.update { if !Task.isCancelled { $0 = rows } }
                }
            }
        }
    }

    private final class World {
        let tickets: InMemoryRemote<Ticket>
        let milestones: InMemoryRemote<Milestone>
        let apps: [App]
        /// Cancels the running sync in the middle of its next request.
        let interrupt = Shared<(@Sendable () -> Void)?>(nil)
        var random: SeededRandom
        var marks: [String: Set<Int>] = [:]
        var milestoneOf: [String: String] = [:]
        var deleted: Set<String> = []

        init(_ guarantees: RemoteGuarantees, seed: Int) throws {
            random = SeededRandom(seed: seed)
            tickets = InMemoryRemote(guarantees: guarantees, pageSize: 4)
            milestones = InMemoryRemote(guarantees: guarantees, pageSize: 4)
            var remote = ScriptedRemote(server: tickets)
            remote.beforeList = { [interrupt] cursor in
                if cursor != nil { interrupt.value?() }
                return nil
            }
            remote.afterCreate = { [interrupt] _ in interrupt.value?() }
            remote.beforeUpdate = { [interrupt] _, _ in interrupt.value?() }
            apps = [try App([remote, milestones]), try App([remote, milestones])]
        }

        func step(_ number: Int) async throws {
            let app = random.pick(apps)
            let store = app.store
            let rows = try await store.fetch(Query<Ticket>().sorted(by: \.title))
            let row = rows.isEmpty ? nil : random.pick(rows)
            switch random.number(0...11) {
            case 0, 1:
                let milestone = random.number(0...1) == 0 ? nil : try await store.add(Milestone(title: "m\(number)"))
                try await store.add(Ticket(title: "t\(number)", milestone: milestone?.id))
                (marks["t\(number)"], milestoneOf["t\(number)"]) = ([], milestone?.title)
            case 2, 3, 4, 5:
                guard let row, !row.title.hasSuffix("0") else { return }
                // The estimate makes conflicts, and the mark must survive them with either side.
                let estimate = random.pick([nil, Double(number)])
                try await store.edit(row) { ticket in
                    ticket.marks.insert(number)
                    ticket.estimate = estimate ?? ticket.estimate
                }
                marks[row.title]?.insert(number)
            case 6:
                // Only tickets that are never edited are deleted, so that the expected result is certain.
                guard let row = rows.first(where: { $0.title.hasSuffix("0") && $0.serverID != nil }) else { return }
                try await store.delete(row)
                deleted.insert(row.title)
            case 7: try app.restart()
            case 8: try await settleProblems(of: store)
            default: await syncWithMishaps(store)
            }
        }

        private func syncWithMishaps(_ store: SyncStore) async {
            await tickets.failNextWrites(random.pick([.loseReply, .loseRequest, .refuse(RemoteError(status: 429))]))
            if random.number(0...1) == 0 { await tickets.failNextWrites() }
            if random.number(0...3) == 0 { await milestones.failNextWrites(random.pick([.loseReply, .loseRequest])) }
            await tickets.setOffline(random.number(0...5) == 0)
            let (start, starter) = AsyncStream.makeStream(of: Void.self)
            let sync = Task {
                for await _ in start {}
                _ = try? await store.sync()
            }
            let isCancelled = random.number(0...3) == 0
            interrupt.update { $0 = isCancelled ? { @Sendable in sync.cancel() } : nil }
            starter.finish()
            await sync.value
            interrupt.update { $0 = nil }
            await tickets.setOffline(false)
        }

        /// Acts as a user who looks at the server before deciding.
        func settleProblems(of store: SyncStore) async throws {
            for problem in try await store.problems() {
                guard problem.kind == .unknownCreate else {
                    try #require(problem.kind == .conflict, "\(problem.reason)")
                    try await store.resolve(problem, keeping: random.pick([.mine, .theirs]))
                    continue
                }
                try #require(!tickets.guarantees.contains(.idempotencyKeys))
                let title = problem.mine(as: Ticket.self)?.title ?? problem.mine(as: Milestone.self)?.title ?? ""
                let ticket = await tickets.records.first { $0.value.title == title }?.id
                let milestone = await milestones.records.first { $0.value.title == title }?.id
                if let id = ticket ?? milestone {
                    try await store.confirm(problem, createdAs: id)
                } else if deleted.contains(title) {
                    try await store.discard(problem)
                } else {
                    try await store.resend(problem)
                }
            }
        }

        func finish() async throws {
            await tickets.failNextWrites()
            await milestones.failNextWrites()
            for _ in 1...5 {
                for app in apps {
                    try await app.store.sync()
                    try await settleProblems(of: app.store)
                }
            }
        }
    }

    @Test(arguments: everyGuarantee, 1...(ProcessInfo.processInfo.environment["STRATA_MODEL_STEPS"] == nil ? 3 : 60))
    func noWriteIsLostOrDoubled(guarantees: RemoteGuarantees, seed: Int) async throws {
        let world = try World(guarantees, seed: seed)
        for number in 1...150 { try await world.step(number) }
        try await world.finish()

        let tickets = await world.tickets.records.map(\.value)
        let milestones = await world.milestones.records
        #expect(tickets.map(\.title).sorted() == Set(world.marks.keys).subtracting(world.deleted).sorted())
        #expect(milestones.map(\.value.title).sorted() == world.milestoneOf.values.sorted())
        for ticket in tickets {
            #expect(ticket.marks == world.marks[ticket.title])
            #expect(milestones.first { $0.id == ticket.milestone?.id }?.value.title == world.milestoneOf[ticket.title])
        }
        for app in world.apps {
            let rows = try await app.store.fetch(Query<Ticket>())
            #expect(try await app.store.status().unsentWrites == 0)
            #expect(rows.map(\.title) == tickets.map(\.title))
            #expect(rows.map(\.marks) == tickets.map(\.marks))
            #expect(rows.map(\.estimate) == tickets.map(\.estimate))
            try await eventually { app.observed.value == rows }
        }
    }
}
