import StrataDomain

// A row of a list may leave a key out because the value is empty, or because lists never include that field. Only the
// whole record shows which, so each such record is fetched by itself.
extension SyncedCollection {
    private static let concurrentFetches = 8

    func fetchValuesThatRowsLeftOut() async throws(AppError) {
        var lacking = schema.fields.filter(\.canBeEmpty)
        // A field that cannot be empty is absent from a whole record only if the server does not have the field. Its
        // value then stays unknown, so fetching every record on every sync would gain nothing.
        for field in schema.fields where !field.canBeEmpty {
            guard let id = try copy.idsLacking([field]).first, let whole = try await reread(id) else { continue }
            if whole.fields[field] != .unknown { lacking.append(field) }
        }
        try await fetchWholeRecords(try copy.idsLacking(lacking))
    }

    /// A record that cannot be fetched counts as unreadable, so that nothing takes its missing values for empty ones.
    func fetchWholeRecords(_ ids: [String]) async throws(AppError) {
        for start in stride(from: 0, to: ids.count, by: Self.concurrentFetches) {
            let group = Array(ids[start...].prefix(Self.concurrentFetches))
            for (id, result) in zip(group, await group.sideBySide(reread)) {
                switch result {
                case .success(_?): break
                case .success(nil), .failure(.forbidden): try copy.add([Recheck(id: id, unreadableField: "reply")])
                case .failure(.decoding(.field(let field))): try copy.add([Recheck(id: id, unreadableField: field)])
                case .failure(let error): throw error
                }
            }
            activity?.report(.fetchingRecords, done: start + group.count, of: ids.count)
        }
    }

    /// Whether the values that this row leaves out may have changed unnoticed, because it has no version and no time.
    func mayHideAChange(_ row: AnyRecord) -> Bool {
        row.lastChange == nil && !server.capabilities.contains(.versions)
            && schema.fields.contains { row.fields[$0] == .unknown }
    }
}
