import Foundation
import StrataDomain
import StrataFakes
import StrataInfrastructure
import Testing

@testable import StrataData
@testable import StrataTestSupport

struct CachedItemRepositoryTests {
    private let folder = TemporaryFolder()
    private let server = FakeItems([.sample("1", name: "Lamp"), .sample("2", name: "Desk")])
    private var files: [String] { Files.names(in: folder.path + "/cache") }

    private func repository(isSignedIn: Bool = true) -> CachedItemRepository {
        CachedItemRepository(server, cache: ReadCache(folder: folder.path + "/cache") { isSignedIn })
    }

    @Test func aLaterRunFindsThePageAndItsItemsWithTheirAge() async throws {
        let before = Timestamp.now
        let page = try await repository().page(1, of: ItemQuery())
        let cached = try #require(repository().cachedPage(1, of: ItemQuery()))
        #expect(cached.value == page.value)
        guard case .storedCopy(let readAt?, _) = cached.source else { throw AppError.cancelled }
        #expect((before...Timestamp.now).contains(readAt))
        #expect(repository().cachedItem(withID: "2")?.value == server.items[1])
        #expect(repository().cachedPage(1, of: ItemQuery(text: "Lamp")) == nil)
    }

    @Test func aReadStillFailsWhileTheServerIsUnreachable() async throws {
        _ = try await repository().page(1, of: ItemQuery())
        server.behaviour.failure = .timedOut
        await #expect(throws: AppError.timedOut) { try await repository().page(1, of: ItemQuery()) }
        #expect(repository().cachedPage(1, of: ItemQuery()) != nil)
    }

    @Test(arguments: [
        (nil, false), (AppError.outcomeUnknown(cause: .timedOut), false), (.conflict(.refused), false),
        (.networkUnavailable(.refused), true),
    ])
    func onlyAWriteThatMetAnOutageKeepsTheCache(failure: AppError?, isKept: Bool) async throws {
        _ = try await repository().page(1, of: ItemQuery())
        server.behaviour.failure = failure
        try? await repository().delete(server.items[0])
        #expect(files.isEmpty != isKept)
    }

    @Test func aReplyThatIsOlderThanAWriteIsNotSaved() async throws {
        let items = repository()
        server.behaviour.hold()
        let read = Task { try await items.page(1, of: ItemQuery()) }
        try await eventually { server.behaviour.calls.count == 1 }
        server.behaviour.holdNoMore()
        try await items.delete(server.items[0])
        server.behaviour.release()
        _ = try await read.value
        #expect(files.isEmpty)
    }

    @Test func anItemThatIsFoundDeletedLeavesTheCache() async throws {
        _ = try await repository().page(1, of: ItemQuery())
        server.items.removeFirst()
        _ = try? await repository().item(withID: "1")
        #expect(repository().cachedItem(withID: "1") == nil)
    }

    @Test(arguments: ["", "{", "[]", #"{"value":{"items":[]},"readAt":{"microseconds":1}}"#])
    func aDamagedFileIsIgnoredAndThenReplaced(contents: String) async throws {
        _ = try await repository().page(1, of: ItemQuery())
        try folder.write("cache/" + files[0], contents)
        #expect(repository().cachedPage(1, of: ItemQuery()) == nil)
        _ = try await repository().page(1, of: ItemQuery())
        #expect(repository().cachedPage(1, of: ItemQuery()) != nil)
    }

    @Test func onlyTheNewestReadsAreKept() async throws {
        for number in 1...25 { _ = try await repository().page(number, of: ItemQuery()) }
        #expect((1...25).filter { repository().cachedPage($0, of: ItemQuery()) != nil } == Array(6...25))
        #expect(files.count == 20)
    }

    @Test func aHugePageIsNotKept() async throws {
        server.items = [.sample(name: String(repeating: "x", count: ReadCache<ItemPage>.mostBytesPerFile))]
        _ = try await repository().page(1, of: ItemQuery())
        #expect(files.isEmpty)
    }

    @Test func aReplyThatComesAfterALogoutIsNotKept() async throws {
        _ = try await repository(isSignedIn: false).page(1, of: ItemQuery())
        #expect(!Files.exists(folder.path + "/cache"))
    }
}
