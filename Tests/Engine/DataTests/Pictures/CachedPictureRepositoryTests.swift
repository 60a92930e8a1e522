import Foundation
import StrataDomain
import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import EngineInfrastructure
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataInfrastructure
@testable import StrataShopData
@testable import StrataShopDomain
@testable import StrataTestSupport

struct CachedPictureRepositoryTests {
    private struct Gate: HTTPMiddleware {
        let behaviour = Behaviour()

        func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
            try? await behaviour.perform("request")
            return try await next.send(request)
        }
    }

    let folder = TemporaryFolder()

    @Test func aPictureIsFetchedOnceForManyAndThenRevalidated() async throws {
        let gate = Gate()
        let stub = StubTransport(["GET /p": [.status(200, "bytes", headers: ["etag": "e"]), .status(304)]])
        let pictures = CachedPictureRepository(
            .items,
            api: stub.api(behind: [gate]), cache: ByteCache(folder: folder.path), mode: .never)
        var item = ItemRecord.sample()
        item.imageURL = "/p"

        gate.behaviour.hold()
        let askers = (0..<5).map { _ in Task { [item] in try await pictures.picture(of: item.erased) } }
        try await eventually { pictures.downloads.askers == 5 }
        gate.behaviour.release()
        for asker in askers { #expect(try await asker.value == Data("bytes".utf8)) }
        #expect(try await pictures.picture(of: item.erased) == Data("bytes".utf8))
        #expect(await stub.requests.map { $0.headers["If-None-Match"] } == [nil, "e"])
    }
}
