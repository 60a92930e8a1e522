import StrataSync
import Testing

@testable import StrataTestSupport

/// `Old` and the other models are one collection in different builds of an app.
struct ChangedModelTests {
    private struct Old: SyncModel {
        var name = ""
        var place = Place()
        var path = ""
        static let collectionName = "things"
        static let fields: [Field<Self>] = [
            Field("name", \.name, .indexed), Field("place", \.place), Field("path", \.path, .deviceOnly),
        ]
    }

    private struct Grown: SyncModel {
        var title = ""
        var place = Place()
        var file = ""
        var isDone = false
        static let collectionName = "things"
        static let fields: [Field<Self>] = [
            Field("title", \.title, .renamedFrom("name")), Field("place", \.place),
            Field("file", \.file, .deviceOnly, .renamedFrom("path")), Field("isDone", \.isDone),
        ]
    }

    private struct Retyped: SyncModel {
        var name = 0
        var place: [Int] = []
        static let collectionName = "things"
        static let fields: [Field<Self>] = [Field("name", \.name), Field("place", \.place)]
    }

    private let folder = TemporaryFolder()

    private func edit(_ change: @Sendable (inout Old) -> Void) async throws {
        let store = try folder.store(InMemoryRemote([Old(name: "a")]))
        try await store.sync()
        try await store.edit(Reference<Old>("1"), change)
    }

    @Test func aQueuedEditFollowsARenameAndLeavesANewFieldAlone() async throws {
        try await edit { ($0.name, $0.path) = ("b", "/p") }
        let server = InMemoryRemote([Grown(title: "a", isDone: true)])
        let store = try folder.store(server)
        let row = try await store.fetch(Query<Grown>(\.isDone == false)).first
        #expect(row?.value == Grown(title: "b", file: "/p"))
        #expect(row?.fieldsNotLoaded == ["isDone"])
        try await store.sync()
        #expect(await server.records.map(\.value) == [Grown(title: "b", file: "/p", isDone: true)])
        #expect(try await store.fetch(Query<Grown>(\.isDone == true)).map(\.fieldsNotLoaded) == [[]])
    }

    @Test(arguments: ["name", "place"])
    func aQueuedValueThatNoLongerFitsIsAProblemAndIsNotSentAsADefault(field: String) async throws {
        try await edit { if field == "name" { $0.name = "b" } else { $0.place.city = "Oslo" } }
        let server = InMemoryRemote([Retyped(name: 7, place: [1])])
        let store = try folder.store(server)
        try await store.sync()
        let problem = try #require(try await store.problems().first)
        #expect(await server.records.map(\.value) == [Retyped(name: 7, place: [1])])
        try await store.discard(problem)
        #expect(try await store.fetch(Query<Retyped>()).map(\.value) == [Retyped(name: 7, place: [1])])
    }
}
