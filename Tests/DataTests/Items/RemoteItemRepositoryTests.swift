import StrataFakes
import Testing

@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure

struct RemoteItemRepositoryTests {
    /// `Item.sample()` as a server sends it, with nothing that it may leave out.
    private static let lamp =
        #"{"id":1,"name":"Lamp","price":10,"version":1,"created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z"}"#

    private func items(_ table: [String: [StubTransport.Reply]]) -> RemoteItemRepository {
        RemoteItemRepository(api: StubTransport(table).api())
    }

    @Test func anEditSendsOnlyWhatChangedWithItsVersionAndAKey() async throws {
        let stub = StubTransport(["PATCH /items/1": [.status(200, Self.lamp.replacing("Lamp", with: "Light"))]])
        _ = try await RemoteItemRepository(api: stub.api()).update(.sample(), to: .sample(name: "Light"))
        let request = try #require(await stub.requests.first)
        #expect(request.bodyText == #"{"name":"Light"}"#)
        #expect(request.headers["If-Match"] == #""1""#)
        #expect(request.headers["Idempotency-Key"] != nil)
    }

    @Test func aRowThatCannotBeReadDoesNotLoseTheOthers() async throws {
        let rows = Self.lamp + "," + Self.lamp.replacing(#""price":10"#, with: #""price":"free""#)
        let reply = #"{"meta":{"total_pages":1,"total_count":2},"data":[\#(rows)]}"#
        let page = try await items(["GET /items": [.status(200, reply)]]).page(1, of: ItemQuery()).value
        #expect(page.items == [.sample()])
        #expect(page.unreadable == [UnreadableRow(id: "1", field: "data[1].price")])
    }

    @Test func aValueThatTheServerPassesOverIsNotCalledSaved() async {
        await #expect(throws: AppError.partlySaved([FieldError("description", .notKept("Brass"))])) {
            try await items(["PATCH /items/1": [.status(200, Self.lamp)]]).update(
                .sample(), to: .sample(description: "Brass"))
        }
    }

    @Test func aRefusedDeleteOfAnUnchangedItemMeansThatItIsInUse() async {
        await #expect(throws: AppError.conflict(.inUse(title: "Lamp"))) {
            try await items(["DELETE /items/1": [.status(409)], "GET /items/1": [.status(200, Self.lamp)]]).delete(
                .sample())
        }
    }

    @Test func aDeleteIsNotBelievedWhileTheItemIsThere() async {
        await #expect(throws: AppError.outcomeUnknown(cause: .server(.intercepted))) {
            try await items(["DELETE /items/1": [.status(200, "{}")], "GET /items/1": [.status(200, Self.lamp)]])
                .delete(.sample())
        }
    }

    @Test func aGatewaysNotFoundDoesNotMeanThatAnItemIsGone() async {
        await #expect(throws: AppError.notFound(.route)) { try await items([:]).delete(.sample()) }
        await #expect(throws: AppError.notFound(.route)) {
            try await items([:]).update(.sample(), to: .sample(name: "Light"))
        }
    }

    @Test func a404ForADeleteIsAFailureWhileTheItemCanBeRead() async {
        await #expect(throws: AppError.server(.intercepted)) {
            try await items(["GET /health": [.status(200, "{}")], "GET /items/1": [.status(200, Self.lamp)]]).delete(
                .sample())
        }
    }
}
