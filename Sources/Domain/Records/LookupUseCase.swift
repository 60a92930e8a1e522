/// Finds records by their titles, so that a user need not know ids.
public protocol LookupUseCase: Sendable {
    /// - Returns: The id of the one record with this title, without case. If the text is an id, or no title, or the
    ///   server cannot say, it is returned as it is.
    /// - Throws: `invalidInput` if several records have that title, or `cancelled`.
    func id(of text: String, in collection: CollectionName) async throws(AppError) -> String
    /// - Returns: Some of the stored records that hold this text. No request is made.
    func storedRecords(holding text: String, in collection: CollectionName) -> [AnyRecord]
}

/// An id wins over a title.
public struct DefaultLookupUseCase: LookupUseCase {
    private let repositories: [any RecordRepository]

    public init(repositories: [any RecordRepository]) { self.repositories = repositories }

    public func id(of text: String, in collection: CollectionName) async throws(AppError) -> String {
        guard let repository = repository(for: collection), repository.cachedRecord(withID: text) == nil,
            !text.trimmed.isEmpty, text.count <= FieldInfo.shortText
        else { return text }
        // These failures are not the user's: the command itself meets them again, and reports them.
        let found = await Trail.$current.withValue(nil) {
            await capture { () async throws(AppError) in try await records(titled: text, in: repository) }
        }
        let matches: [AnyRecord]
        switch found {
        case .success(let records): matches = records
        case .failure(.cancelled): throw .cancelled
        case .failure: matches = storedRecords(holding: text, in: collection).filter { $0.isTitled(text) }
        }
        guard matches.count <= 1 else { throw .invalid(collection.singular, .sharedValue(byRecords: matches.count)) }
        return matches.first?.id ?? text
    }

    public func storedRecords(holding text: String, in collection: CollectionName) -> [AnyRecord] {
        let query = RecordQuery(text: text.isEmpty ? nil : text, pageSize: RecordQuery.largestPage)
        return repository(for: collection)?.cachedPage(of: query, at: .number(1))?.value.elements ?? []
    }

    private func records(titled text: String, in repository: any RecordRepository) async throws(AppError) -> [AnyRecord]
    {
        if !text.contains(where: \.isWhitespace) {
            do {
                _ = try await repository.record(withID: text)
                return []
            } catch {
                guard error.isRefusal || error == .networkUnavailable(.notStored) else { throw error }
            }
        }
        var matches: [AnyRecord] = []
        let query = RecordQuery(text: text, pageSize: RecordQuery.largestPage)
        let fetch = { @Sendable (position: PagePosition) async throws(AppError) in
            try await repository.page(of: query, at: position).value
        }
        try await forEachPage(from: .number(1), fetch: fetch) { matches += $0.elements.filter { $0.isTitled(text) } }
        return matches
    }

    private func repository(for name: CollectionName) -> (any RecordRepository)? {
        repositories.first { $0.schema.name == name }
    }
}

extension AnyRecord {
    fileprivate func isTitled(_ text: String) -> Bool { title.lowercased() == text.lowercased() }
}
