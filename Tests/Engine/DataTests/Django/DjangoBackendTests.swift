import EngineEndpoints
import EngineSync
import Foundation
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

struct DjangoBackendTests {
    @Test func aBackendThatHonoursNoKeyIsSentNone() async {
        let stub = StubTransport([:])
        let items = RemoteRecordRepository(.items, api: stub.api(DjangoBackend()), endpoints: DjangoBackend())
        _ = try? await items.save(.creating(ItemRecord.sample().erased.fields), key: "k")
        #expect(await stub.requests.map(\.isSafeToRepeat) == [false])
    }

    @Test func itsReasonsLandOnTheirFields() {
        let response = HTTPResponse(400, body: Data(#"{"tags":{"0":["Too long."]},"non_field_errors":["No."]}"#.utf8))
        #expect(
            DjangoBackend().fieldErrors(in: response) == [
                FieldError("request", .refusedByServer("No.")), FieldError("tags", .refusedByServer("Too long.")),
            ])
    }

    @Test func anOrderIsAskedForOnlyByTheShortListWhichFallsBackIfItIsRefused() async throws {
        let row =
            #"{"id":1,"name":"Lamp","price":2,"category":"other","description":"","tags":[],"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z"}"#
        let stub = StubTransport([
            "GET /items/": [.status(400, #"{"ordering":["Select a valid choice."]}"#), .status(200, "[\(row)]")]
        ])
        let server = RemoteRecordRepository(.items, api: stub.api(DjangoBackend()), endpoints: DjangoBackend())
        let device = FakeDevice()
        let engine = SyncEngine(
            remotes: [server], batches: nil, copies: [device.itemCopy], outbox: device.store, commands: device.store,
            archive: device, mode: .never, clock: ContinuousClock())

        let page = try await OfflineRecordRepository.all(in: engine)[0].page(of: RecordQuery(), at: .number(1))
        #expect(page.value.elements.map(\.title) == ["Lamp"])
        #expect(await stub.requests.map { $0.address.target.contains("ordering") } == [true, false])
    }

    @Test func anOptionalChoiceIsClearedWithAnEmptyText() {
        struct Shirt: RecordFields {
            var size: String?
            static let fields: [Field<Self>] = [Field("size", \.size, .oneOf(["small", "large"]))]
            static let collection = CollectionName("shirt", plural: "shirts")
            static let schema = Schema(Self.self)
        }
        let clear = Write.edit(Record.sample("1", Shirt(size: "small")).erased, to: FieldValues(Shirt()))
        #expect(DjangoBackend().json(RemoteCollection(Shirt.schema)).members(of: clear)["size"]?.text == #""""#)
    }
}
