/// The work that both stores do.
protocol OfflineStore {
    associatedtype Row

    func firstSync() async throws
    func allRows() async throws -> [Row]
    /// The first 50 rows of one category, sorted by the name, which has an index.
    func screen() async throws -> [Row]
    /// The first 50 rows of that category, sorted by the price, which has no index.
    func screenWithoutIndex() async throws -> [Row]
    /// Saves the edit and its outbox entry in one transaction, which is flushed to disk.
    func rename(_ row: Row, to name: String) async throws
}

func measure(_ store: some OfflineStore) async throws {
    try await time("first_sync", runs: 1) { _ in try await store.firstSync() }
    var all = try await store.allRows()
    try await time("read_all", runs: 5) { _ in all = try await store.allRows() }
    try await time("screen", runs: 21) { _ in try require(await store.screen().count == 50) }
    try await time("scan", runs: 21) { _ in try require(await store.screenWithoutIndex().count == 50) }
    try require(all.count >= 200)
    try await time("write", runs: 101) { try await store.rename(all[$0], to: "0 \($0)") }
    try await time("write_to_screen", runs: 21) { run in
        try await store.rename(all[101 + run], to: "0 \(run)")
        try require(await store.screen().count == 50)
    }
    print("rows", all.count)
}

func measureFetching(from server: Server) async throws {
    try await time("first_sync", runs: 1) { _ in try await server.forEachPage { _ in } }
}

/// Prints the median time of `work`, which is given the number of the run.
func time(_ name: String, runs: Int, _ work: (Int) async throws -> Void) async rethrows {
    var times: [Duration] = []
    for run in 0..<runs {
        let start = ContinuousClock.now
        try await work(run)
        times.append(.now - start)
    }
    print(name, times.sorted()[runs / 2] / .milliseconds(1))
}

func require(_ condition: Bool) throws {
    guard condition else { throw Failed() }
}
