import Fakes
import Foundation
import Testing

@testable import DataLayer
@testable import DataTestSupport
@testable import Domain
@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import Infrastructure
@testable import ShopData
@testable import ShopDomain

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
}
