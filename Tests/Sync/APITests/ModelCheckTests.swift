import Foundation
import StrataSync
import Testing

@testable import StrataTestSupport

struct ModelCheckTests {
    private struct Forgetful: SyncModel {
        var a = 0
        var b = 0
        static let collectionName = "x"
        static let fields: [Field<Self>] = [Field("b", \.a)]
    }

    private struct SameName: SyncModel {
        var a = 0
        var b = 0
        static let collectionName = "x"
        static let fields: [Field<Self>] = [Field("a", \.a), Field("A", \.b)]
    }

    private struct SameProperty: SyncModel {
        var a = 0
        var b = 0
        static let collectionName = "x"
        static let fields: [Field<Self>] = [Field("a", \.a), Field("b", \.a)]
    }

    private struct Observed: SyncModel {
        var a = 0 { didSet { b = a } }
        var b = 0
        static let collectionName = "x"
        static let fields: [Field<Self>] = [Field("first", \.a), Field("second", \.b)]
    }

    private let folder = TemporaryFolder()

    @Test(
        arguments: [
            ([InMemoryRemote<Forgetful>()], "Forgetful: Add an entry to fields for the property b."),
            ([InMemoryRemote<SameName>()], "SameName: Two fields have the name “A”."),
            ([InMemoryRemote<SameProperty>()], "SameProperty: The fields “a” and “b” are for the same property."),
            (
                [InMemoryRemote<Ticket>()],
                "tickets.milestone refers to “milestones”, and the store has no remote for that collection."
            ),
            (
                [InMemoryRemote<Milestone>(), InMemoryRemote<Milestone>()],
                "Two remotes are for a collection with the name “milestones”."
            ),
        ] as [([any Remote], String)])
    func aMistakeIsReportedBeforeAnyFileIsMade(remotes: [any Remote], message: String) {
        #expect(throws: SyncStoreError.invalidModel(message)) {
            try SyncStore(folder: .init(filePath: folder.path), remotes: remotes)
        }
        #expect(folder.entries == [])
    }

    @Test func aModelWithoutARemoteCannotBeUsed() async throws {
        let store = try folder.store(InMemoryRemote<Observed>())
        await #expect(throws: SyncStoreError.invalidModel("The store has no remote for Milestone.")) {
            try await store.add(Milestone())
        }
    }
}
