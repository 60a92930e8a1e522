import EngineEndpoints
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

/// The reference backend against a stub that answers as other servers might.
struct RemoteRecordRepositoryTests {
    private static let times = #""created_at":"2026-01-01t00:00:00z","updated_at":"2026-01-01T01:00:00+01:00""#
    let specimens = RemoteCollection(SpecimenFields.schema, path: "specimens", wireNames: ["active": "is_active"])

    private func item(_ id: String, price: String = "\"19.90\"") -> String {
        #"{"id":"\#(id)","name":"Lamp","price":\#(price),"category":"toys","tags":[],"version":3,"extra":{},\#(Self.times)}"#
    }

    private func repository(_ stub: StubTransport, _ collection: RemoteCollection = .items) -> RemoteRecordRepository {
        RemoteRecordRepository(
            collection, api: stub.api(ReferenceBackend.forEngine), endpoints: ReferenceBackend.forEngine)
    }

    @Test(arguments: [("0.07", 7), ("\"0.07\"", 7), ("999999999.99", 99_999_999_999), ("1e2", 10_000)])
    func aPriceIsReadExactly(price: String, cents: Int) async throws {
        let items = repository(StubTransport(["GET /items/1": [.status(200, item("1", price: price))]]))
        #expect(
            ItemRecord(try await items.record(withID: "1").value).fields
                == ItemRecord.sample(cents: cents, category: "toys").fields
        )
    }

    @Test func oneUnreadableRowDoesNotLoseItsPage() async throws {
        let body =
            #"{"data":[\#(item("1")),\#(item("2", price: "true")),\#(item("3"))],"meta":{"total_pages":1,"total_count":3}}"#
        let page = try await repository(StubTransport(["GET /items": [.status(200, body)]])).page(
            of: RecordQuery(), at: .number(1)
        ).value
        #expect(page.elements.map(\.id) == ["1", "3"])
        #expect(page.unreadable == [UnreadableRow(id: "2", field: "data[1].price")])
    }

    @Test func anEditSendsOnlyWhatChangedWithItsVersionAndKey() async throws {
        let stub = StubTransport(["PATCH /items/1": [.status(200, item("1"))]])
        let base = ItemRecord.sample(description: "Old", version: 3)
        _ = try await repository(stub).save(
            .edit(base.erased, to: base.changed { $0.description = "" }.erased.fields), key: "k")
        let request = try #require(await stub.requests.first)
        #expect(request.headers == ["If-Match": "\"3\"", "Idempotency-Key": "k"])
        #expect(request.bodyText == #"{"description":null}"#)
    }

    @Test func everyKindOfFieldHasItsSpellingOnTheWire() async throws {
        let sent = #""count":2,"day":"2026-03-01","is_active":false,"item_id":"i3","name":"A""#
        let stub = StubTransport(["POST /specimens": [.status(201, #"{"id":"s",\#(sent),"version":1,\#(Self.times)}"#)]]
        )
        let fields = SpecimenFields.schema.apply(
            ["name": "A", "item": "i3", "count": "2", "active": "no", "day": "2026-03-01"], to: nil
        ).values
        #expect(try await repository(stub, specimens).save(.creating(fields), key: "k").record?.fields == fields)
        #expect(await stub.requests.first?.bodyText == "{\(sent)}")
    }

    /// The server has version 3, or has lost the record, or cannot say.
    @Test(arguments: [
        (2, false, 200, "conflict(.changedElsewhere)"), (2, true, 200, "conflict(.changedElsewhere)"),
        (3, true, 200, #"conflict(.inUse(title: "Lamp"))"#), (3, false, 200, "conflict(.refused)"),
        (2, false, 404, #"conflict(.deletedElsewhere(title: "Lamp"))"#), (2, false, 500, "conflict(.refused)"),
    ])
    func aConflictSaysWhyWhereTheRecordShowsIt(version: Int, deletes: Bool, read: Int, reason: String) async {
        let stub = StubTransport([
            "PATCH /items/1": [.status(412)], "DELETE /items/1": [.status(409)],
            "GET /items/1": [.status(read, item("1"))],
        ])
        let base = ItemRecord.sample(cents: 1_990, category: "toys", version: version, at: 1_767_225_600_000_000)
        let write: Write =
            deletes ? .delete(base.erased) : .edit(base.erased, to: base.changed { $0.name = "Urn" }.erased.fields)
        let trail = Trail()
        let error = await #expect(throws: AppError.self) {
            try await Trail.$current.withValue(trail) { try await repository(stub).save(write, key: "k") }
        }
        #expect(error?.summary == reason && trail.steps.last?.made == "AppError." + reason)
    }

    @Test(arguments: ["<html>", #"{"ok":true}"#, ""])
    func aPortalsAnswerToADeleteIsNotTakenForSuccess(body: String) async {
        let items = repository(
            StubTransport(["DELETE /items/1": [.status(200, body)], "GET /items/1": [.status(200, body)]]))
        let error = await #expect(throws: AppError.self) {
            try await items.save(.delete(ItemRecord.sample().erased), key: "k")
        }
        #expect(error?.summary.hasPrefix("outcomeUnknown") == true)
    }

    @Test(arguments: [(200, AppError.unsupported(.named("specimens"))), (404, .notFound(.route))])
    func aCollectionIsUnsupportedOnlyIfTheServerAnswersOtherwise(health: Int, error: AppError) async {
        let stub = StubTransport([
            "GET /specimens": [.status(404), .status(404)], "GET /health": [.status(health, "{}")],
        ])
        await #expect(throws: error) { try await repository(stub, specimens).page(of: RecordQuery(), at: .number(1)) }
    }
}
