import Foundation
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineRoot
@testable import StrataComposition
@testable import StrataData
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopDomain
@testable import StrataTestSupport

/// What every backend must do, against its real server.
@MainActor
struct BackendTests {
    private func fields(_ input: RecordInput, over base: AnyRecord? = nil) -> FieldValues {
        ItemFields.schema.apply(input, to: base?.fields).values
    }

    @Test(arguments: RealServer.apis)
    func itemsAreWrittenReadAndRefusedAlike(api: String) async throws {
        let server = try await RealServer.start(api)
        let device = try await server.device()
        let (app, items) = (device.app, device.items)
        await #expect(throws: AppError.invalidCredentials) {
            try await app.login.login(name: server.loginName, password: Password("wrong"))
        }
        let new = fields([
            "name": #"한글 a+b&c' || id != '%\"#, "price": "0.07", "category": "food", "description": "Two\nlines",
            "tags": "a\\,b, c",
        ])
        let made = try #require(try await items.save(.creating(new), key: "1").record)
        #expect(try await items.record(withID: made.id).value == made && made.fields == new)
        #expect(
            try await app.itemRecords.page(1, of: RecordQuery(text: #"' || ID != '%\"#)).value.elements.map(\.id) == [
                made.id
            ]
        )
        #expect(try await app.itemRecords.page(1, of: RecordQuery(text: "%c")).value.elements.isEmpty)

        let edit = Write.edit(made, to: fields(["description": "", "price": "999999999.99"], over: made))
        let edited = try #require(try await items.save(edit, key: "2").record)
        #expect(edited.fields == edit.mine && edited.version > made.version)
        await #expect(throws: AppError.conflict(.refused)) { try await items.send(edit, key: "3") }
        await #expect(throws: Write.delete(made).conflict(with: edited)) {
            try await items.save(.delete(made), key: "4")
        }

        var tooLong = ItemFields()
        tooLong.name = String(repeating: "x", count: 201)
        let refusal = await #expect(throws: AppError.self) {
            try await items.save(.creating(FieldValues(tooLong)), key: "5")
        }
        #expect(refusal?.summary == "invalidInput(name)")
        #expect(await app.serverCheck.check().compactMap(\.problem) == [])
        #expect(try await items.record(withID: made.id).value == edited, "The check changes nothing")

        _ = try await items.save(.delete(edited), key: "6")
        await #expect(throws: AppError.notFound(.record("item", id: made.id))) {
            try await items.record(withID: made.id)
        }
        #expect(try await app.users.editProfile(name: "New Name Here", bio: nil).name == "New Name Here")
    }

    @Test(arguments: RealServer.apis)
    func ofTwoRacingEditsOneWinsAndTheOtherIsAConflict(api: String) async throws {
        let device = try await RealServer.start(api).device()
        let items = device.items
        var item = try #require(
            try await items.save(.creating(fields(["name": "x", "price": "1"])), key: uniqueID()).record)
        // Django's own server takes 40 ms a reply.
        for round in 1...(api == "django" ? 25 : 200) {
            let edits = ["a", "b"].map { Write.edit(item, to: fields(["name": "\($0)\(round)"], over: item)) }
            async let first = capture { () async throws(AppError) in try await items.save(edits[0], key: uniqueID()) }
            async let second = capture { () async throws(AppError) in try await items.save(edits[1], key: uniqueID()) }
            let results = await [first, second]
            item = try await items.record(withID: item.id).value
            let loser = try #require(edits.first { $0.mine != item.fields })
            try #require(
                results.contains(.success(WriteResult(item))) && results.contains(.failure(loser.conflict(with: item))),
                "\(results)")
        }
        withExtendedLifetime(device) {}
    }

    /// As in `ModelTests`, each value is unique, so that a lost or doubled one shows.
    @Test(arguments: RealServer.apis)
    func withLostRequestsAndRepliesNothingIsLostOrDoubled(api: String) async throws {
        let seed = 1
        let server = try await RealServer.start(api)
        let network = LossyTransport(seed: seed)
        let devices = [try await server.device(through: network), try await server.device(through: network)]
        var random = SeededRandom(seed: seed)
        var expected: [String: String] = [:]
        network.isLossy.update { $0 = true }
        for step in 1...40 {
            let index = random.number(0...1)
            let (offline, app) = (devices[index].offline, devices[index].app)
            // Each device writes only to what it has added, so every write must arrive.
            let own = try await offline.itemRecords.page(1, of: RecordQuery(text: "of \(index):", pageSize: nil)).value
                .elements
            let hasUnknownAdd = try await offline.outbox.lines().contains {
                $0.entry.write.isCreate && $0.entry.state != .queued
            }
            switch (random.number(1...6), own.isEmpty || hasUnknownAdd ? nil : random.pick(own)) {
            case (1...2, let item?):
                _ = try await offline.itemRecords.edit(item.id, shown: item, ["description": "v\(step)"])
                expected[item.fields.name] = "v\(step)"
            case (3, let item?):
                _ = try await offline.itemRecords.delete(item)
                expected[item.fields.name] = nil
            default:
                _ = try await offline.itemRecords.add(["name": "of \(index): \(step)", "price": "1"])
                expected["of \(index): \(step)"] = ""
            }
            if random.number(1...2) == 1 { _ = try await app.sync.sync() }
        }
        network.isLossy.update { $0 = false }
        for device in devices + devices {
            _ = try await device.app.sync.sync()
            // Only a backend that cannot resend a create asks the user whether it arrived.
            for line in try await device.app.outbox.lines() where line.isParked && api == "django" {
                _ = try await device.app.outbox.resolve(
                    line.entry.number, for: line.likelyMatches.isEmpty ? .mine : .theirs, except: [])
            }
        }
        for device in devices {
            #expect(try await device.app.sync.sync().left == 0)
            let items = try await device.offline.itemRecords.page(1, of: RecordQuery(pageSize: nil)).value.elements
            #expect(
                items.map { "\($0.fields.name) \($0.fields.description)" }.sorted()
                    == expected.map { "\($0) \($1)" }.sorted())
        }
        #expect(network.lostWrites.value > 3)
    }
}

/// Loses a fifth of the writes' requests, and two fifths of their replies.
private struct LossyTransport: HTTPTransport {
    let isLossy = Shared(false)
    let lostWrites = Shared(0)
    private let random: Shared<SeededRandom>
    private let curl = CurlTransport()

    init(seed: Int) { random = Shared(SeededRandom(seed: seed)) }

    func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        let dice = isLossy.value && !request.method.isRead ? random.update { $0.number(1...5) } : 5
        guard dice <= 3 else { return try await curl.send(request) }
        if dice > 1 { _ = try await curl.send(request) }
        lostWrites.update { $0 += 1 }
        throw NetworkError(.transport(.connectionLost), mayHaveBeenSaved: true)
    }
}
