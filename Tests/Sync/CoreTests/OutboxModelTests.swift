import StrataSyncCore
import StrataSyncTesting
import Testing

@testable import StrataTestSupport

/// Two devices make random writes to two collections over a bad network, and crash. Every value that is written is
/// unique, so each one can be traced.
struct OutboxModelTests {
    @Test(arguments: 1...12, ServerKind.allCases)
    func twoDevicesEndEqualToTheServerWithNothingLostOrDoubled(seed: Int, kind: ServerKind) async throws {
        var model = Model(random: SeededRandom(seed: seed), server: kind.make(largestBatch: [0, 1_000, 3][seed % 3]))
        for step in 1...150 { try await model.step(value: "v\(step)") }
        try await model.settle()

        for device in model.devices {
            for schema in Sample.schemas {
                #expect(try await device.records(in: schema) == model.server.records(in: schema.name))
                #expect(try device.store.copy(of: schema).state().restores == 0)
            }
        }
        var arrivals: [String: Int] = [:]
        for case (let before, let after?) in await model.server.applied {
            for field in after.schema.fields.prefix(2) {
                let value = after.fields.text(of: field)
                guard value != before?.fields.text(of: field) ?? "" else { continue }
                arrivals[value, default: 0] += 1
                // A value that the author had not seen may be replaced only after a conflict was shown.
                guard let before, !model.surfaced.contains(value), let seen = model.replaced[value] else { continue }
                #expect(seen == before.fields.text(of: field) || model.surfaced.contains(seen))
            }
            if before == nil, let folder = after.fields.references.first {
                let meant = try #require(model.folders[after.title])
                #expect(try model.devices.contains { try $0.store.currentID(for: meant) == folder.id }, "wrong folder")
            }
        }
        // Without idempotency keys, an edit that was saved unnoticed and then overwritten is a conflict, and the user may
        // choose to set it again.
        let setAgain = kind == .noGuarantees ? model.surfaced : []
        #expect(arrivals.filter { $1 > 1 && !setAgain.contains($0) }.isEmpty, "doubled")
        #expect(model.queued.filter { arrivals[$0] == nil && !model.surfaced.contains($0) }.isEmpty, "lost")
        #expect(arrivals.count > 15)
    }
}

private struct Model {
    var random: SeededRandom
    let server: Server
    let devices: [Device]
    var queued: Set<String> = []
    /// The values of the writes that a user was shown as rejected or in conflict, or that were discarded with such a write.
    var surfaced: Set<String> = []
    /// For each edit's value, the value that its author saw in that field.
    var replaced: [String: String] = [:]
    /// For each note's title, the id of the folder that its author chose.
    var folders: [String: String] = [:]

    init(random: SeededRandom, server: Server) {
        self.random = random
        self.server = server
        devices = [Device(server: server), Device(server: server)]
    }

    mutating func step(value: String) async throws {
        let device = random.pick(devices)
        let known = try device.records(in: Sample.folders)
        switch (random.number(1...14), known.isEmpty ? nil : random.pick(known)) {
        case (1...3, let folder?):
            let field = random.number(0...1)
            replaced[value] = folder.fields.text(of: Sample.folders.fields[field])
            try device.edit(folder, field: field, to: value)
        case (4, let folder?):
            try device.core.writer.enqueue(.delete(folder))
            return
        case (5...6, let folder?):
            folders[value] = folder.id
            try device.add(value, to: Sample.notes, in: folder.id)
        case (7...8, _), (1...6, nil):
            if random.number(1...4) == 1 {
                await server.failWrites(holding: value, with: .invalid("title", .refusedByServer("No.")))
            }
            try device.add(value)
        case (9, _): return try await settleParkedWrites(of: device)
        default: return await syncBadly(device)
        }
        queued.insert(value)
    }

    private mutating func syncBadly(_ device: Device) async {
        let mishaps: [Server.Mishap] = [
            .none, .none, .none, .none, .none, .refuse(.unreachable()), .loseReply, .loseRequest,
            .gateway(random.pick([.notFound(.route), .forbidden, .stale])),
        ]
        await server.plan(
            random.pick(mishaps), random.pick(mishaps), random.pick(mishaps), random.pick(mishaps), random.pick(mishaps)
        )
        // A store that stops committing is the same as a crash.
        device.store.commitsLeft = random.number(1...8) == 1 ? random.number(0...4) : .max
        _ = try? await device.core.sync()
        device.store.commitsLeft = .max
        await server.plan()
    }

    mutating func settle() async throws {
        for _ in 1...150 where devices.contains(where: { !$0.store.entries.isEmpty }) {
            for device in devices {
                _ = try await device.core.sync()
                try await settleParkedWrites(of: device)
            }
        }
        for device in devices {
            #expect(try await device.core.sync().pullFailure == nil)
            #expect(device.store.entries.isEmpty)
        }
    }

    private mutating func surface(_ entries: [OutboxEntry]) {
        for entry in entries { surfaced.formUnion(entry.write.writtenFields.compactMap { entry.write.mine?[$0].text }) }
    }

    private mutating func settleParkedWrites(of device: Device) async throws {
        let core = device.core
        while let entry = device.store.entries.first(where: core.store.isParked) {
            switch entry.state {
            case .conflict(let theirs):
                surface([entry])
                // Keeping an edit of a deleted record would copy its old values into a new record, and they would count twice.
                _ = try core.writer.resolve(entry, for: theirs == nil ? .theirs : random.pick([.mine, .theirs]))
            case .unknown:
                // The user finds out whether the record has arrived. Any likely match must be that record.
                let made = await server.applied.first { $0.before == nil && $0.after?.title == entry.write.base.title }?
                    .after
                try await core.puller.refresh(entry.collection)
                let matches = try core.store.likelyMatches(for: entry)
                #expect(matches.allSatisfy { $0.key == made?.key })
                if let match = matches.first {
                    try core.writer.confirm(entry, savedAs: match)
                } else {
                    surface(try core.writer.discard([entry.number]))
                }
            case .rejected, .queued: surface(try core.writer.discard([entry.number]))
            }
        }
    }
}
