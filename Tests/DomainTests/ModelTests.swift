import Foundation
import Testing

@testable import Domain
@testable import DomainFakes
@testable import TestSupport

/// Two clients make random writes over a bad network, and crash. Every value written is unique, so each can be traced.
struct ModelTests {
    static let steps = ProcessInfo.processInfo.environment["STRATA_MODEL_STEPS"].flatMap { Int($0) } ?? 200

    @Test(arguments: 1...25)
    func twoClientsEndEqualToTheServerWithNothingLostOrDoubled(seed: Int) async throws {
        var model = Model(random: SeededRandom(seed: seed))
        for step in 1...Self.steps { try await model.step(value: "v\(step)") }
        try await model.settle()

        let (items, applied) = await (model.server.items, model.server.applied)
        for client in model.clients { #expect(client.store.visible == items && client.archive.saved.value.isEmpty) }
        var arrivals: [String: Int] = [:]
        for case (let before, let after?) in applied {
            for field in [ItemField.name, .description] where after.fields[field] != before?.fields[field] ?? "" {
                arrivals[after.fields[field], default: 0] += 1
                // A value that this write's author had not seen may be replaced only after a conflict was shown.
                if let before, !model.surfaced.contains(after.fields[field]) {
                    #expect(
                        model.replaced[after.fields[field]] == before.fields[field]
                            || model.surfaced.contains(model.replaced[after.fields[field]] ?? ""))
                }
            }
        }
        #expect(arrivals.filter { $1 > 1 }.isEmpty, "doubled")
        #expect(model.accepted.filter { arrivals[$0] == nil && !model.surfaced.contains($0) }.isEmpty, "lost")
        #expect(model.refused.filter { arrivals[$0] != nil }.isEmpty, "saved although the user was told otherwise")
        #expect(arrivals.count > Self.steps / 10)
    }

    @Test(arguments: 1...25)
    func aRestoreIsNoticedAndNoQueuedEditOverwritesWhatItHasNotSeen(seed: Int) async throws {
        var model = Model(random: SeededRandom(seed: seed))
        for step in 1...60 {
            if step == 30 { await model.server.makeBackup() }
            try await model.step(value: "v\(step)")
        }
        try await model.settle()
        let (client, lost) = (model.clients[0], await model.server.items)
        for item in lost { _ = try await client.edit.edit(item.id, shown: item, [.name: "mine"], .always) }
        await model.server.restoreBackup()
        // Someone else's edits bring the versions back to numbers that were used before.
        for item in await model.server.items { await model.server.put(.upsert(item.changed { $0.name = "theirs" })) }

        try await client.sync()
        #expect(await model.server.items.allSatisfy { $0.fields.name == "theirs" })
        #expect(client.store.outbox.count == lost.count && client.store.outbox.allSatisfy { $0.isParked(on: .all) })
        var stored: [Item] = []
        try client.store.forEachConfirmedItem { stored.append($0) }
        #expect(await stored == model.server.items)
    }

    @Test(arguments: 1...10)
    func aWriteThatAlwaysFailsHoldsUpOnlyItsOwnItem(seed: Int) async throws {
        var model = Model(random: SeededRandom(seed: seed))
        await model.server.failWrites(holding: "poison")
        let client = model.clients[0]
        let id = try await client.edit.add([.name: "poison", .price: "1"], .always).item?.id
        for step in 1...60 { try await model.step(value: "v\(step)") }
        try await model.settle(except: id)
        #expect(client.store.outbox.first?.state == .unknown)
        #expect(await client.store.visible.filter { $0.id != id } == model.server.items)
    }
}

private struct Model {
    var random: SeededRandom
    let server = FakeServer()
    lazy var clients = [Client(server: server), Client(server: server)]
    var accepted: Set<String> = []
    var refused: Set<String> = []
    /// The values of writes that a user was shown as being in conflict, or as going with one.
    var surfaced: Set<String> = []
    /// For each edit's value, the one that its author saw in that field.
    var replaced: [String: String] = [:]

    init(random: SeededRandom) { self.random = random }

    mutating func step(value: String) async throws {
        let client = random.pick(clients)
        let mishaps: [FakeServer.Mishap] =
            [.none, .none, .none, .refuse(FakeServer.outage), .loseReply, .loseRequest]
            + [.none, .none, .gateway(random.pick([.notFound(.route), .forbidden, .conflict(.refused)]))]
        await server.plan(random.pick(mishaps), random.pick(mishaps), random.pick(mishaps))
        // A store that stops committing, under use cases that keep nothing, is a crash and a restart.
        client.store.commitsLeft = random.number(1...10) == 1 ? random.number(0...3) : .max
        defer { client.store.commitsLeft = .max }
        let policy = random.pick([OfflinePolicy.always, .whenUnreachable, .never])
        let item = client.store.visible.isEmpty ? nil : random.pick(client.store.visible)
        switch (random.number(1...10), item) {
        case (1...5, let item?):
            let field = random.pick([ItemField.name, .description])
            replaced[value] = item.fields[field]
            await note(value) { () async throws(AppError) in
                try await client.edit.edit(item.id, shown: item, [field: value], policy)
            }
        case (6, let item?): _ = try? await client.edit.delete(item, policy)
        case (7, _), (_, nil):
            await note(value) { () async throws(AppError) in
                try await client.edit.add([.name: value, .price: "1"], policy)
            }
        case (8, _): await resolveConflicts(of: client)
        default: _ = try? await client.sync()
        }
    }

    mutating func settle(except stuck: ItemID? = nil) async throws {
        await server.plan()
        func left(_ client: Client) -> [OutboxEntry] { client.store.outbox.filter { $0.write.itemID != stuck } }
        for _ in 1...ModelTests.steps where clients.contains(where: { !left($0).isEmpty }) {
            for client in clients {
                try await client.sync()
                await resolveConflicts(of: client)
            }
        }
        for client in clients {
            try await client.sync()
            #expect(left(client) == [])
        }
    }

    private mutating func note(_ value: String, _ write: () async throws(AppError) -> WriteResult) async {
        do {
            _ = try await write()
            accepted.insert(value)
        } catch {
            if case .outcomeUnknown = error { accepted.insert(value) } else { refused.insert(value) }
        }
    }

    private mutating func resolveConflicts(of client: Client) async {
        for entry in client.store.outbox {
            guard case .conflict(let theirs) = entry.state else { continue }
            surfaced.formUnion(entry.write.writtenFields.compactMap { entry.write.mine?[$0] })
            // Keeping an edit of a deleted item would copy its old values into a new one, and they would count twice.
            _ = try? await client.outbox.resolve(
                entry.number, for: theirs == nil ? .theirs : random.pick([.mine, .theirs]), .whenUnreachable)
        }
    }
}
