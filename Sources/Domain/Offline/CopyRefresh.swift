// Bringing a stored copy up to date: by the feed where there is one, and otherwise by walking the list.
extension SyncedCollection {
    /// Returns how many changes that took. It never sends the outbox.
    @discardableResult
    public func refreshCopy() async throws(AppError) -> Int {
        try await RequestOptions.asLongJob { () async throws(AppError) in
            var count = 0
            // A round that finds that the server has gone back is followed by one that reads from the start.
            for _ in 1...3 {
                do throws(AppError) { count += try await followFeed() } catch {
                    guard error == .unsupported(.feed) else { throw error }
                    count += try await walkList()
                }
                if try !copy.state().mustRestart { return count }
            }
            throw .decoding(.listKeptChanging)
        }
    }

    /// As `refreshCopy`, but returns nil for a collection that the server does not have, and never had.
    func refreshCopyIfServed() async throws(AppError) -> Int? {
        do { return try await refreshCopy() } catch {
            guard error == .unsupported(.named(schema.name.plural)), try copy.confirmedCount() == 0 else { throw error }
            return nil
        }
    }

    /// Fetches each record that the copy is not sure of. One that cannot be fetched counts as unreadable, stays for
    /// next time, and holds up no other.
    func settleRechecks() async throws(AppError) {
        var gone: [String] = []
        for recheck in try copy.rechecks() where recheck.id != Recheck.missingID {
            let wasStored = try copy.confirmedRecord(withID: recheck.id) != nil
            do {
                guard let record = try await reread(recheck.id) else {
                    gone.append(recheck.id)
                    continue
                }
                if !wasStored { try copy.overwrite(.upsert(record)) }
            } catch {
                switch error {
                case .forbidden: gone.append(recheck.id)
                case .decoding(.field(let field)): try copy.add([Recheck(id: recheck.id, unreadableField: field)])
                case .server(.failed):
                    try copy.add([Recheck(id: recheck.id, unreadableField: recheck.unreadableField ?? "reply")])
                default: throw error
                }
            }
        }
        // Last, so that they are in the saved copy if one of the others has shown a restore.
        for id in gone { try copy.overwrite(.delete(id: id)) }
    }
}
