import Foundation
import Testing

@testable import DataLayer
@testable import Domain
@testable import DomainFakes
@testable import Infrastructure
@testable import TestSupport

/// The backends against a stub that answers as other servers might.
struct WireTests {
    private static func item(_ id: String, price: String = "\"19.90\"") -> String {
        #"{"id":"\#(id)","name":"Lamp","price":\#(price),"category":"toys","tags":[],"version":3,"extra":{},"#
            + #""created_at":"2026-01-01t00:00:00z","updated_at":"2026-01-01T01:00:00+01:00"}"#
    }

    private func api(_ stub: StubTransport, _ backend: any Backend = ReferenceBackend()) -> API {
        let client = HTTPClient(
            configuration: ServerConfiguration(url: "https://a.test")!, transport: stub, middleware: [StatusCheck()])
        return API(client: client, backend: backend, hasAccount: true)
    }

    @Test(arguments: [("0.07", 7), ("\"0.07\"", 7), ("999999999.99", 99_999_999_999), ("1e2", 10_000)])
    func aPriceIsReadExactly(price: String, cents: Int) async throws {
        let items = ReferenceItems(
            api: api(StubTransport(["GET /items/1": [.status(200, Self.item("1", price: price))]])))
        #expect(try await items.item(withID: ItemID("1")).fields == Item.sample(cents: cents, category: "toys").fields)
    }

    @Test func oneUnreadableRowDoesNotLoseItsPage() async throws {
        let body =
            #"{"data":[\#(Self.item("1")),\#(Self.item("2", price: "true")),\#(Self.item("3"))],"meta":{"total_pages":1,"total_count":3}}"#
        let page = try await ReferenceItems(api: api(StubTransport(["GET /items": [.status(200, body)]]))).items(
            matching: ItemQuery(), at: .number(1))
        #expect(page.elements.map(\.id) == [ItemID("1"), ItemID("3")])
        #expect(page.unreadable == [UnreadableRow(id: "2", field: "data[1].price")])
    }

    @Test func anEditSendsOnlyWhatChangedWithItsVersionAndKey() async throws {
        let stub = StubTransport(["PATCH /items/1": [.status(200, Self.item("1"))]])
        let base = Item.sample(description: "Old", version: 3)
        _ = try await ReferenceItems(api: api(stub)).update(
            base, to: base.changed { $0.description = "" }.fields, key: "k")
        let request = try #require(await stub.requests.first)
        #expect(request.headers == ["If-Match": "\"3\"", "Idempotency-Key": "k"])
        guard case .bytes(let body) = request.body?.segments.first else { throw GaveUp(description: "No body") }
        #expect(String(decoding: body, as: UTF8.self) == #"{"description":null}"#)
    }

    @Test func aWebPageInPlaceOfADeletesAnswerIsNotTakenForSuccess() async {
        let items = ReferenceItems(api: api(StubTransport(["DELETE /items/1": [.status(200, "<html>")]])))
        await #expect(throws: AppError.outcomeUnknown(cause: .decoding(.webPage))) {
            try await items.delete(.sample(), key: "k")
        }
    }

    @Test func aBackendThatHonoursNoKeyIsSentNone() async {
        let stub = StubTransport([:])
        _ = try? await DjangoItems(api: api(stub, DjangoBackend())).create(Item.sample().fields, key: "k")
        #expect(await stub.requests.map(\.isSafeToRepeat) == [false])
    }

    @Test func aPictureIsFetchedOnceForManyAndThenRevalidated() async throws {
        let (folder, clock) = (TemporaryFolder(), TestClock(isAutomatic: false))
        struct Gate: HTTPMiddleware {
            let clock: TestClock
            func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
                try? await clock.sleep(until: .init(offset: .seconds(1)), tolerance: nil)
                return try await next.send(request)
            }
        }
        let stub = StubTransport(["GET /p": [.status(200, "bytes", headers: ["etag": "e"]), .status(304)]])
        let client = HTTPClient(
            configuration: ServerConfiguration(url: "https://a.test")!, transport: stub,
            middleware: [Gate(clock: clock), StatusCheck()])
        let pictures = CachedPictures(
            api: API(client: client, backend: ReferenceBackend(), hasAccount: true),
            cache: ByteCache(folder: folder.path))
        var item = Item.sample()
        item.imageURL = "/p"

        let askers = (0..<5).map { _ in Task { [item] in try await pictures.picture(of: item) } }
        try await eventually { pictures.downloads.askers == 5 && !clock.sleeps.isEmpty }
        clock.advance(by: .seconds(1))
        for asker in askers { #expect(try await asker.value == Data("bytes".utf8)) }
        let later = Task { [item] in try await pictures.picture(of: item) }
        try await eventually { clock.sleeps.count == 2 }
        clock.advance(by: .zero)
        #expect(try await later.value == Data("bytes".utf8))
        #expect(await stub.requests.map { $0.headers["If-None-Match"] } == [nil, "e"])
    }
}
