import EngineData
import EngineDomain
import StrataData
import StrataInfrastructure
import StrataShopData
import Testing

@testable import EngineSync
@testable import StrataDataTestSupport

struct ServerAdapterTests {
    /// A single delete reads the referring collections too, and must not fail at their first 429.
    @Test(arguments: [(RecordQuery.largestPage, true), (1, false)])
    func readingAWholeCollectionWaitsOutRateLimits(pageSize: Int, waits: Bool) async throws {
        let stub = StubTransport(["GET /items": [.status(404)]])
        let items = RemoteRecordRepository(.items, api: stub.api(), endpoints: ReferenceBackend.forEngine)
        _ = try? await ServerAdapter(items).page(at: .number(1), size: pageSize)
        #expect(await stub.requests.first?.isPartOfLongJob == waits)
    }
}
