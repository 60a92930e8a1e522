import StrataSyncCore

/// Checks that your remote does what the store relies on. Run it in a test, against a test server.
///
///     let failures = try await RemoteContract(IssueRemote(api: api))
///         .check(creating: Issue(title: "A"), changingTo: Issue(title: "B"))
///     #expect(failures == [])
public struct RemoteContract<Own: Remote>: Sendable {
    private let remote: Own

    /// Creates a contract for this remote.
    public init(_ remote: Own) { self.remote = remote }

    /// Creates a record, lists it, changes it and deletes it. It also tests each guarantee that the remote states.
    /// - Parameters:
    ///   - first: A value that the server saves unchanged. Fields that are `readOnly` or `deviceOnly` are not compared.
    ///   - second: Another such value. Pass nil if the records cannot be changed.
    /// - Returns: One sentence for each rule that the remote breaks.
    /// - Throws: The remote's own error, if a request fails that should work.
    public func check(creating first: Own.Model, changingTo second: Own.Model?) async throws -> [String] {
        var failures: [String] = []
        func expect(_ holds: Bool, _ rule: String) { if !holds { failures.append(rule) } }
        func expect(_ record: RemoteRecord<Own.Model>?, toHave value: Own.Model, after step: String) {
            guard let record else { return failures.append("\(step) did not return the record.") }
            let differing = Own.Model.fields.filter {
                !$0.options.contains(.readOnly) && !$0.options.contains(.deviceOnly) && !$0.isEqual(record.value, value)
            }
            for field in differing {
                let (sent, got) = (value[keyPath: field.path], record.value[keyPath: field.path])
                let hint = "\(sent)" == "\(got)" ? " The server may have rounded it." : ""
                failures.append("\(step) returned another value of \(field.name): \(got) for \(sent).\(hint)")
            }
        }

        let cursor = try await readFeed(after: nil)?.cursor
        let key = uniqueID()
        var record = try await remote.create(first, key: key)
        expect(record, toHave: first, after: "create")
        expect(try await remote.fetch(id: record.id), toHave: first, after: "fetch")
        expect(try await listed().first { $0.id == record.id }, toHave: first, after: "list")
        if remote.guarantees.contains(.idempotencyKeys) {
            do {
                let again = try await remote.create(first, key: key)
                expect(again.id == record.id, "A second create with the same key made a second record.")
                if again.id != record.id { try await remote.delete(again, key: uniqueID()) }
            } catch  where SyncError(writing: error).isRefusal {
                failures.append("A second create with the same key was refused: \(error)")
            }
        }
        do {
            expect(
                try await remote.findCreated(first, key: key)?.id == record.id, "findCreated did not find the record.")
        } catch is CannotSearch {}

        if let second {
            let old = try await remote.fetch(id: record.id) ?? record
            record = try await remote.update(old, to: second, key: uniqueID())
            expect(record, toHave: second, after: "update")
            expect(try await remote.fetch(id: record.id), toHave: second, after: "fetch, after the update,")
            if remote.guarantees.contains(.versions) {
                expect(record.version != nil && record.version != old.version, "update did not return a new version.")
                expect(await isRefused(updateOf: old, to: first), "An update of an old version was not refused.")
            }
        }
        let changes = try await readFeed(after: cursor)
        expect(changes?.records.contains { $0.id == record.id } != false, "changes did not report the record.")

        try await remote.delete(try await remote.fetch(id: record.id) ?? record, key: uniqueID())
        expect(try await isGone(record.id), "fetch returned the record after its delete.")
        expect(try await !listed().contains { $0.id == record.id }, "list returned the record after its delete.")
        if feed?.reportsDeletes == true {
            let deleted = try await readFeed(after: changes?.cursor)?.deleted ?? []
            expect(deleted.contains(record.id), "changes did not report the delete.")
        }
        return failures
    }

    private var feed: (any FeedRemote<Own.Model>)? { remote as? any FeedRemote<Own.Model> }

    private func isGone(_ id: String) async throws -> Bool {
        do { return try await remote.fetch(id: id) == nil } catch RemoteError.status(404, _), RemoteError.status(410, _)
        {
            return true
        }
    }

    private func isRefused(updateOf old: RemoteRecord<Own.Model>, to value: Own.Model) async -> Bool {
        do { _ = try await remote.update(old, to: value, key: uniqueID()) } catch {
            return SyncError(writing: error).isRefusal
        }
        return false
    }

    private func listed() async throws -> [RemoteRecord<Own.Model>] {
        var records: [RemoteRecord<Own.Model>] = []
        try await pages(from: nil) { [remote] cursor in
            let page = try await remote.list(cursor: cursor)
            return Page(page.records, next: .cursor(page.next), hasMore: page.next != nil)
        } body: {
            records += $0.elements
        }
        return records
    }

    /// All changes after the cursor, as one page. Nil for a remote without a feed.
    private func readFeed(after cursor: String?) async throws -> RemoteChanges<Own.Model>? {
        guard let feed else { return nil }
        var all = RemoteChanges<Own.Model>([], cursor: "", hasMore: false)
        try await pages(from: cursor) { cursor in
            let page = try await feed.changes(after: cursor)
            return Page([page], next: .cursor(page.cursor), hasMore: page.hasMore)
        } body: { page in
            for part in page.elements {
                all = RemoteChanges(
                    all.records + part.records, deleted: all.deleted + part.deleted, cursor: part.cursor, hasMore: false
                )
            }
        }
        return all
    }

    private func pages<Element>(
        from cursor: String?, fetch: @Sendable (String?) async throws -> Page<Element>, body: (Page<Element>) -> Void
    ) async throws {
        do { try await forEachPage(from: .cursor(cursor), fetch: { try await fetch($0.cursor) }, body: body) } catch {
            throw publicError(error)
        }
    }
}
