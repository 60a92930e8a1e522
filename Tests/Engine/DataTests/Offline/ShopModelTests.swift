import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

/// Two devices run random commands over a bad network, with Ctrl-C, `undo`, and restores that give ids out again.
/// Each write names the item that it is meant for, so one that lands on another shows.
struct ShopModelTests {
    @Test(arguments: 1...20, ModelServer.allCases)
    func noWriteLandsOnAnotherRecordAndEachRaiseCountsOnce(seed: Int, server: ModelServer) async throws {
        var shop = Shop(random: SeededRandom(seed: seed), server: server, undoes: seed.isMultiple(of: 2))
        for step in 1...ModelTests.steps / 2 {
            try await shop.step(step)
            for item in await shop.server.items {
                #expect(
                    item.fields.description.isEmpty || item.fields.description.hasPrefix(item.fields.name + " "),
                    "step \(step)")
            }
            for line in await shop.server.orderLines.map({ $0.split(separator: " ") }) {
                #expect(line.first == line.last, "step \(step)")
            }
        }
        try await shop.settle()

        let applied = await shop.server.applied
        let steps = applied.compactMap { before, after in
            after.flatMap(Shop.cents).flatMap { new in before.flatMap(Shop.cents).map { new - $0 } }
        }
        #expect(steps.filter { ![-100, 0, 100].contains($0) } == [])
        if server == .small, !shop.undoes {
            // A raise whose reply was lost is a conflict there, so one that is given up may have been saved.
            #expect((shop.raises - shop.raisesGivenUp...shop.raises).contains(steps.count { $0 == 100 }))
        } else if shop.undoes {
            #expect(steps.count { $0 == 100 } <= shop.raises)
        } else {
            #expect(steps.count { $0 == 100 } == shop.raises - shop.raisesGivenUp)
        }
        #expect(applied.compactMap(\.after?.title).filter(shop.cancelled.contains) == [])
        for device in shop.devices { #expect(await device.items == shop.server.items) }
    }
}

private struct Shop {
    var random: SeededRandom
    /// An undo can give up a raise unseen, so only the runs without one count them exactly.
    let undoes: Bool
    let server: FakeServer
    let devices: [FakeDevice]
    var raises = 0
    var raisesGivenUp = 0
    /// The titles of the adds that ended in "Cancelled."
    var cancelled: Set<String> = []

    /// With no times, a record cannot be told from a later one that a restored server has given its id.
    let restores: Bool

    init(random: SeededRandom, server kind: ModelServer, undoes: Bool) {
        restores = kind != .small
        self.random = random
        self.undoes = undoes
        server = kind.make(seed: random.state)
        devices = [.shop(server), .shop(server)]
    }

    static func cents(of record: AnyRecord) -> Int? {
        record.schema.field("price").flatMap { record.fields[$0].number }
    }

    mutating func step(_ number: Int) async throws {
        let device = random.pick(devices)
        let mode = random.pick([OfflineMode.always, .whenUnreachable, .never])
        let item = device.items.isEmpty ? nil : random.pick(device.items)
        await planMishaps()
        switch (random.number(1...18), item) {
        case (1...3, _), (4...10, nil):
            await add("i\(number)") {
                try await device.useCase(ItemFields.self, mode).add(["name": "i\(number)", "price": "1"])
            }
        case (4, let item?):
            let input = ["description": "\(item.fields.name) \(number)"]
            _ = try? await interruptibly {
                try await device.useCase(ItemFields.self, mode).edit(item.id, shown: item, input)
            }
        case (5...7, let item?):
            do {
                _ = try await interruptibly {
                    try await device.useCase(ItemFields.self, mode).edit(item.id, shown: item, ["price+": "1"])
                }
                raises += 1
            } catch AppError.outcomeUnknown { raises += 1 } catch {}
        case (8...9, let item?):
            let input = [
                "customer": "\(item.fields.name) \(number)", "item": random.pick([item.id, item.fields.name]),
            ]
            await add(input["customer"] ?? "") { try await device.orders(mode).add(input) }
        case (10, let item?):
            _ = try? await interruptibly { try await device.useCase(ItemFields.self, mode).delete(item) }
        case (11, _): await raiseEverything(on: device, mode)
        case (12...13, _) where undoes: _ = try? await interruptibly { try await device.undoLastCommand(mode) }
        case (14, _): await server.makeBackup()
        // A write that was saved and then lost with its key would rightly be saved again.
        case (15, _) where restores && !devices.contains(where: { $0.store.entries.contains { $0.state == .unknown } }):
            await server.restoreBackup()
        case (16, _):
            let held = device.store.entries.filter(device.store.holds().cover).map(\.number)
            _ = try? await interruptibly { try await device.syncInBackground() }
            #expect(Set(device.store.entries.map(\.number)).isSuperset(of: held))
        case (17, _): await giveUpParkedWrites(of: device)
        default: _ = try? await interruptibly { try await device.sync() }
        }
    }

    mutating func settle() async throws {
        await server.plan()
        for _ in 1...ModelTests.steps where devices.contains(where: { !$0.store.entries.isEmpty }) {
            for device in devices {
                try await device.sync()
                await giveUpParkedWrites(of: device)
            }
        }
        for device in devices { #expect(try await device.sync().left == 0) }
    }

    private mutating func planMishaps() async {
        let mishaps: [FakeServer.Mishap] =
            Array(repeating: .none, count: 12) + [
                .refuse(FakeServer.outage), .loseReply, .interrupt(afterSaving: true), .interrupt(afterSaving: false),
            ]
        await server.plan(random.pick(mishaps), random.pick(mishaps), random.pick(mishaps))
    }

    private mutating func add<Result: Sendable>(_ title: String, _ write: @escaping @Sendable () async throws -> Result)
        async
    {
        do { _ = try await interruptibly(write) } catch {
            if error as? AppError == .cancelled { cancelled.insert(title) }
        }
    }

    private mutating func raiseEverything(on device: FakeDevice, _ mode: OfflineMode) async {
        let request = BulkRequest(ItemFields.collection, .matching([]), adjustment: Adjustment(add: ["price": "1"]))
        await server.plan()
        guard let plan = try? await device.bulk(mode).plan(request) else { return }
        await planMishaps()
        raises += (try? await interruptibly { try await device.bulk(mode).run(plan) })?.total ?? 0
    }

    private mutating func giveUpParkedWrites(of device: FakeDevice) async {
        for entry in device.store.entries where device.engine().store.isParked(entry) {
            let gone = (try? await device.outbox.discard(entry.number)) ?? []
            raisesGivenUp += gone.count { !$0.write.notes.computedFields.isEmpty }
        }
    }
}
