import Foundation
import StrataSync
import Synchronization

private struct Label: SyncModel {
    var name = ""

    static let collectionName = "labels"
    static let fields: [Field<Self>] = [Field("name", \.name)]
}

/// Fills a store, and starts ten observers of its items and ten of its labels. It then times an indexed screen, and an edit
/// until every observer of the items has seen it. It also counts the queries that those edits cause among the labels.
func measureObservers(rowCount: Int, in folder: URL) async throws {
    let items = (0..<rowCount).map { Item(name: "Item \($0 * 7919 % rowCount)", price: "1.50", tags: ["a", "b"]) }
    let store = try SyncStore(
        folder: folder, remotes: [InMemoryRemote(items, pageSize: 1000), InMemoryRemote([Label()])])
    try await store.sync()

    let labelQueries = Atomic(0)
    let labels = Query<Label>().filter { _ in labelQueries.add(1, ordering: .relaxed).newValue > 0 }
    var labelObservers = (0..<10).map { _ in store.observe(labels).makeAsyncIterator() }
    var itemObservers = (0..<10).map { _ in store.observe(Item.screen).makeAsyncIterator() }
    for index in 0..<10 {
        try require(await labelObservers[index].next() != nil)
        try require(await itemObservers[index].next() != nil)
    }
    try require(labelQueries.exchange(0, ordering: .relaxed) == 10)

    try await time("screen", runs: 101) { _ in try require(await store.fetch(Item.screen).count == 50) }
    guard let first = try await store.fetch(Item.screen).first else { throw Failed() }
    try await time("write_to_observers", runs: 101) { run in
        try await store.edit(first) { $0.name = "0 \(run)" }
        for index in 0..<10 { try require(await itemObservers[index].next()?.first?.name == "0 \(run)") }
    }
    print("other_queries", labelQueries.load(ordering: .relaxed))
    withExtendedLifetime(labelObservers) {}
}
