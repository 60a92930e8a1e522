import EngineFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopDomain

/// A server may answer a write with a success that has no body.
struct EmptyReplyTests {
    let fields = ItemRecord.sample(name: "New").erased.fields

    private func save(_ write: Write, answered reply: StubTransport.Reply, stored name: String = "New") async throws
        -> String?
    {
        let times = #""version":2,"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z""#
        let stub = StubTransport([
            "PATCH /items/1": [reply], "POST /items": [reply],
            "GET /items/1": [.status(200, #"{"id":1,"name":"\#(name)","price":2,\#(times)}"#)],
        ])
        let items = RemoteRecordRepository(
            .items, api: stub.api(ReferenceBackend.forEngine), endpoints: ReferenceBackend.forEngine)
        return try await items.send(write, key: "k").record?.title
    }

    @Test(arguments: [200, 204])
    func anEditIsSettledByReadingTheRecord(status: Int) async throws {
        #expect(try await save(.edit(ItemRecord.sample().erased, to: fields), answered: .status(status)) == "New")
    }

    @Test func anEmpty200ThatChangedNothingIsNotBelieved() async {
        await #expect(throws: AppError.outcomeUnknown(cause: .decoding(.empty))) {
            try await save(.edit(ItemRecord.sample().erased, to: fields), answered: .status(200), stored: "Lamp")
        }
    }

    @Test(arguments: ["/items/1", "items/1", "http://inside.test:8000/items/1"])
    func aCreateFollowsItsLocationOnTheSameServer(location: String) async throws {
        #expect(try await save(.creating(fields), answered: .status(201, headers: ["location": location])) == "New")
    }

    @Test func aCreateWithNoLocationIsParkedOnceAResendHasToldNoMore() async {
        await #expect(throws: AppError.outcomeUnknown(cause: .createdWithoutID)) {
            try await save(.creating(fields), answered: .status(201))
        }
        let first = OutboxEntry(number: 1, write: .creating(fields), key: "k", state: .queued).after(
            .unknown(.createdWithoutID))
        #expect(first?.isParked(given: []) == true)
        #expect(first?.isParked(given: [.idempotencyKeys]) == false)
        #expect(first?.after(.unknown(.createdWithoutID))?.isParked(given: [.idempotencyKeys]) == true)
    }
}
