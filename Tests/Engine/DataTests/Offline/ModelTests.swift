import Foundation
import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

/// Two devices make random writes to two collections over a bad network, and crash. Every value written is unique, so
/// each can be traced. Specimens refer to items, which may be unsent, rejected, discarded or deleted elsewhere.
struct ModelTests {
    static let steps = ProcessInfo.processInfo.environment["STRATA_MODEL_STEPS"].flatMap { Int($0) } ?? 200

    @Test(arguments: 1...12, ModelServer.allCases)
    func twoDevicesEndEqualToTheServerWithNothingLostOrDoubled(seed: Int, server: ModelServer) async throws {
        var model = Model(random: SeededRandom(seed: seed), server: server)
        for step in 1...Self.steps { try await model.step(value: "v\(step)") }
        try await model.settle()

        for device in model.devices {
            for schema in Model.schemas {
                #expect(await device.records(in: schema) == model.server.records(in: schema.name))
            }
            #expect(device.savedCopies.isEmpty)
        }
        var arrivals: [String: Int] = [:]
        for case (let before, let after?) in await model.server.applied {
            for field in after.schema.fields where field.kind == .text {
                let value = after.fields.text(of: field)
                guard value != before?.fields.text(of: field) ?? "" else { continue }
                arrivals[value, default: 0] += 1
                // A value that this write's author had not seen may be replaced only after a conflict was shown.
                if let before, !model.surfaced.contains(value) {
                    #expect(
                        model.replaced[value] == before.fields.text(of: field)
                            || model.surfaced.contains(model.replaced[value] ?? ""))
                }
            }
            if before == nil, let parent = after.fields.references.first {
                let meant = try #require(model.parents[after.title])
                #expect(
                    model.devices.contains { $0.store.savedRecord(for: meant)?.id ?? meant == parent.id },
                    "It refers to another item")
            }
        }
        // With no keys, an edit that was saved unheard and then overwritten is a conflict, and `mine` sets it again.
        let setAgain = server == .small ? model.keptInConflicts : []
        #expect(arrivals.filter { $1 > 1 && !setAgain.contains($0) }.isEmpty, "doubled")
        #expect(model.accepted.filter { arrivals[$0] == nil && !model.surfaced.contains($0) }.isEmpty, "lost")
        #expect(model.refused.filter { arrivals[$0] != nil }.isEmpty, "saved although the user was told otherwise")
        #expect(arrivals.count > Self.steps / 10 && model.parents.keys.contains { arrivals[$0] != nil })
    }

    @Test(arguments: 1...25)
    func aRestoreIsNoticedAndNoQueuedEditOverwritesWhatItHasNotSeen(seed: Int) async throws {
        var model = Model(random: SeededRandom(seed: seed))
        for step in 1...60 {
            if step == 30 { await model.server.makeBackup() }
            try await model.step(value: "v\(step)")
        }
        try await model.settle()
        let device = model.devices[0]
        let lost = await model.server.items
        for item in lost { _ = try await device.offline.edit(item.id, shown: item, ["name": "mine"]) }
        await model.server.restoreBackup()
        // Someone else's edits bring the versions back to numbers that were used before.
        for item in await model.server.items { await model.server.put(item.changed { $0.name = "theirs" }) }

        try await device.sync()
        #expect(await model.server.items.allSatisfy { $0.fields.name == "theirs" })
        #expect(
            device.store.entries.count == lost.count && device.store.entries.allSatisfy(device.engine().store.isParked))
        var stored: [ItemRecord] = []
        try device.itemCopy.forEachConfirmedRecord { stored.append(ItemRecord($0)) }
        #expect(await stored == model.server.items)
    }

    @Test(arguments: 1...10)
    func aWriteThatAlwaysFailsHoldsUpOnlyItsOwnRecord(seed: Int) async throws {
        var model = Model(random: SeededRandom(seed: seed))
        await model.server.failWrites(holding: "poison", with: .outcomeUnknown(cause: .server(.failed(code: 500))))
        let device = model.devices[0]
        model.stuck = try await device.offline.add(["name": "poison", "price": "1"]).record?.id
        for step in 1...60 { try await model.step(value: "v\(step)") }
        try await model.settle()
        #expect(device.store.entries.first?.state == .unknown)
        #expect(await device.items.filter { $0.id != model.stuck } == model.server.items)
    }
}

private struct Model {
    static let schemas = [ItemFields.schema, SpecimenFields.schema]
    var random: SeededRandom
    let server: FakeServer
    let devices: [FakeDevice]
    var accepted: Set<String> = []
    var refused: Set<String> = []
    /// The values of writes that a user was shown as being in conflict or rejected, or as going with such a write.
    var surfaced: Set<String> = []
    /// The values of the edits for which a user chose `mine`.
    var keptInConflicts: Set<String> = []
    /// For each edit's value, the one that its author saw in that field.
    var replaced: [String: String] = [:]
    /// For each new specimen's name, the id of the item that its author chose.
    var parents: [String: String] = [:]
    /// An item whose create is expected to stay in the outbox.
    var stuck: String?

    init(random: SeededRandom, server kind: ModelServer = .reference) {
        self.random = random
        server = kind.make(seed: random.state)
        devices = [
            FakeDevice(server: server, schemas: Self.schemas), FakeDevice(server: server, schemas: Self.schemas),
        ]
    }

    mutating func step(value: String) async throws {
        let device = random.pick(devices)
        let mishaps: [FakeServer.Mishap] =
            [.none, .none, .none, .refuse(FakeServer.outage), .loseReply, .loseRequest]
            + [.none, .none, .gateway(random.pick([.notFound(.route), .forbidden, .conflict(.refused)]))]
        await server.plan(random.pick(mishaps), random.pick(mishaps), random.pick(mishaps))
        // A store that stops committing, under use cases that keep nothing, is a crash and a restart.
        device.store.commitsLeft = random.number(1...10) == 1 ? random.number(0...3) : .max
        defer { device.store.commitsLeft = .max }
        let mode = random.pick([OfflineMode.always, .whenUnreachable, .never])
        let items = device.useCase(ItemFields.self, mode)
        let specimens = device.useCase(SpecimenFields.self, mode)
        let item = device.items.isEmpty ? nil : random.pick(device.items)
        switch (random.number(1...15), item) {
        case (1...4, let item?):
            let field = random.pick(["name", "description"])
            replaced[value] = field == "name" ? item.fields.name : item.fields.description
            expectCorrection(of: item.erased, by: value, on: device)
            await note(value) { () async throws(AppError) in
                _ = try await items.edit(item.id, shown: item, [field: value])
            }
        case (5, let item?): _ = try? await items.delete(item)
        case (6...7, let item?) where item.id != stuck:
            parents[value] = item.id
            await note(value) { () async throws(AppError) in
                _ = try await specimens.add(["name": value, "item": item.id])
            }
        case (8, _?):
            guard let specimen = device.records(in: SpecimenFields.schema).last.map(Record<SpecimenFields>.init) else {
                return
            }
            replaced[value] = specimen.fields.name
            expectCorrection(of: specimen.erased, by: value, on: device)
            await note(value) { () async throws(AppError) in
                _ = try await specimens.edit(specimen.id, shown: specimen, ["name": value])
            }
        case (9...10, _), (_, nil):
            if random.number(1...4) == 1 {
                await server.failWrites(holding: value, with: .invalid("name", .refusedByServer("No.")))
            }
            await note(value) { () async throws(AppError) in _ = try await items.add(["name": value, "price": "1"]) }
        case (11, _): await settleParkedWrites(of: device)
        default: _ = try? await device.sync()
        }
    }

    mutating func settle() async throws {
        await server.plan()
        let stuck = stuck
        func left(_ device: FakeDevice) -> [OutboxEntry] { device.store.entries.filter { $0.write.base.id != stuck } }
        for _ in 1...ModelTests.steps where devices.contains(where: { !left($0).isEmpty }) {
            for device in devices {
                try await device.sync()
                await settleParkedWrites(of: device)
            }
        }
        for device in devices {
            try await device.sync()
            #expect(left(device) == [])
        }
    }

    /// An edit of a rejected write corrects it, and so takes the place of that record's unsent values.
    private mutating func expectCorrection(of record: AnyRecord, by value: String, on device: FakeDevice) {
        let entries = device.store.entries.filter { $0.write.base.key == record.key }
        guard case .rejected = entries.first?.state else { return }
        for entry in entries { surface(entry) }
        surfaced.insert(value)
        parents[value] = parents[replaced[value] ?? ""]
    }

    private mutating func note(_ value: String, _ write: () async throws(AppError) -> Void) async {
        do {
            try await write()
            accepted.insert(value)
        } catch {
            switch error {
            case .outcomeUnknown,
                _ where error.isParked:
                accepted.insert(value)
            default: refused.insert(value)
            }
        }
    }

    private mutating func surface(_ entry: OutboxEntry) {
        surfaced.formUnion(entry.write.writtenFields.compactMap { entry.write.mine?[$0].text })
    }

    private mutating func settleParkedWrites(of device: FakeDevice) async {
        for entry in device.store.entries {
            switch entry.state {
            case .conflict(let theirs):
                surface(entry)
                // Keeping an edit of a deleted record would copy its old values into a new one, and they would count twice.
                let side: Merge.Side = theirs == nil ? .theirs : random.pick([.mine, .theirs])
                if side == .mine {
                    keptInConflicts.formUnion(entry.write.writtenFields.compactMap { entry.write.mine?[$0].text })
                }
                _ = try? await device.outbox.resolve(entry.number, for: side)
            case .rejected: for gone in (try? await device.outbox.discard(entry.number)) ?? [] { surface(gone) }
            case .unknown where device.engine().store.isParked(entry): await settleUnknownCreate(entry, of: device)
            case .queued, .unknown: break
            }
        }
    }

    /// The user finds out whether the record has arrived. Each likely match must be that very record.
    private mutating func settleUnknownCreate(_ entry: OutboxEntry, of device: FakeDevice) async {
        let made = await server.applied.first { $0.before == nil && $0.after?.title == entry.write.base.title }?.after
        guard let line = try? await device.outbox.lines(where: { $0.entry.number == entry.number }).first else {
            return
        }
        #expect(line.likelyMatches.allSatisfy { $0.key == made?.key })
        if made == nil || !line.likelyMatches.isEmpty {
            _ = try? await device.outbox.resolve(entry.number, for: made == nil ? .mine : .theirs)
        } else {
            for gone in (try? await device.outbox.discard(entry.number)) ?? [] { surface(gone) }
        }
    }
}
