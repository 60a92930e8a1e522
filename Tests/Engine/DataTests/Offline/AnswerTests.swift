import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopData
@testable import StrataShopDomain
@testable import StrataTestSupport

/// An answer is compared with what was sent, and means the same inside a batch as outside one.
struct AnswerTests {
    private static let record = """
        {"id":"1","name":"Lamp","price":"10.00","version":1,"sku":"L-1","created_at":"2026-01-01T00:00:00Z",
        "updated_at":"2026-01-01T00:00:00Z"}
        """

    private func notKept(_ field: String, _ value: String, of title: String) -> AppError {
        var error = FieldError(field, .notKept(value))
        error.record = title
        return .partlySaved([error])
    }

    private func items(_ stub: StubTransport) -> RemoteRecordRepository {
        RemoteRecordRepository(.items, api: stub.api(ReferenceBackend.forEngine), endpoints: ReferenceBackend.forEngine)
    }

    @Test func aValueThatTheServerPassesOverIsNamedAndNotSentAgain() async throws {
        let device = FakeDevice(server: FakeServer([.sample()]))
        await device.server.ignore("description")
        await #expect(throws: notKept("description", "Brass", of: "Lamp")) {
            try await device.inScript.edit("1", shown: nil, ["description": "Brass", "price": "2"])
        }
        #expect(await device.server.prices == ["Lamp 2.00"])
        #expect(device.store.entries == [])
    }

    @Test(arguments: [0, 1_000])
    func soIsOneThatWasQueued(largestBatch: Int) async throws {
        let device = FakeDevice(server: FakeServer(largestBatch: largestBatch))
        await device.server.ignore("description")
        _ = try await device.offline.add(["name": "A", "price": "1"])
        _ = try await device.offline.add(["name": "B", "price": "1", "description": "Brass"])
        #expect(try await device.sync().problem == notKept("description", "Brass", of: "B"))
    }

    @Test func aServerMayTrimOrRoundAValue() {
        let write = Write.edit(
            ItemRecord.sample().erased, to: ItemRecord.sample(cents: 1_234, description: " Brass ").erased.fields)
        #expect(write.ignoredValues(in: ItemRecord.sample(cents: 1_200, description: "Brass").erased) == [])
    }

    @Test func anAbsentKeyIsUnknownAndAnUnknownKeyIsNamed() async throws {
        let record = try await items(StubTransport(["GET /items/1": [.status(200, Self.record)]])).record(withID: "1")
            .value
        #expect(record.fields[try #require(record.schema.field("description"))] == .unknown)
        #expect(record.otherFields == ["sku"])
    }

    @Test func whatRowsLeaveOutIsFetchedOnce() async throws {
        let device = FakeDevice(
            server: FakeServer((1...9).map { .sample("\($0)", description: "Text \($0)") }, capabilities: []))
        await device.server.leaveOutOfRows("description")
        try await device.sync()
        #expect(await device.items == device.server.items)
        let before = await device.server.requests
        try await device.sync()
        #expect(await device.server.requests == before + 1)
    }

    @Test(arguments: [0, 1_000])
    func aRunWaitsOutARateLimit(largestBatch: Int) async throws {
        let device = FakeDevice(server: FakeServer(largestBatch: largestBatch))
        for name in ["A", "B"] { _ = try await device.offline.add(["name": name, "price": "1"]) }
        await device.server.plan(.slowDown, .slowDown)
        let clock = TestClock()
        #expect(
            try await DefaultSyncUseCase(engine: device.engine(clock: clock), monitor: device).sync().problem == nil)
        #expect(await device.server.prices == ["A 1.00", "B 1.00"])
        #expect(clock.sleeps.count == 2)
    }

    @Test func aPartThatDeletesIsBelievedOnlyAsASingleDeleteIs() async throws {
        let stub = StubTransport([
            "POST /batch": [.status(200, #"{"responses":[{"status":202},{"status":202}]}"#)],
            "GET /items/1": [.status(200, Self.record)],
        ])
        let entries = ["1", "2"].map {
            OutboxEntry(number: 1, write: .delete(ItemRecord.sample($0).erased), key: $0, state: .queued)
        }
        guard
            case .answered(let answers) = try await RemoteBatches(
                api: stub.api(ReferenceBackend.forEngine), repositories: [items(stub)])?.save(
                    entries)
        else {
            throw GaveUp(description: "No answers")
        }
        #expect(answers == [.failure(.outcomeUnknown(cause: .server(.intercepted))), .success(nil)])
    }

    @Test func a413SaysThatTheWriteIsTooLarge() async {
        await #expect(throws: AppError.invalid(FieldError.wholeInput, .tooLargeForServer)) {
            try await items(StubTransport(["POST /items": [.status(413)]])).save(
                .creating(ItemRecord.sample().erased.fields), key: "k")
        }
    }

    @Test func tooManyUnreadableRowsNameTheLimit() async {
        let rows = Array(repeating: "{}", count: 1_001).joined(separator: ",")
        let stub = StubTransport([
            "GET /items": [.status(200, #"{"data":[\#(rows)],"meta":{"total_pages":1,"total_count":1001}}"#)]
        ])
        await #expect(throws: AppError.decoding(.tooManyUnreadableRows(limit: 1_000))) {
            try await items(stub).page(of: RecordQuery(), at: .number(1))
        }
    }
}
