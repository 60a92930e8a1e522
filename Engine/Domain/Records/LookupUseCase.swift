/// What else is affected when a record is deleted. A front end shows this before it asks for confirmation.
public struct DeleteCost: Sendable {
    /// How many records of each collection refer to the record. If there are any, the server either refuses the delete
    /// or deletes those records too.
    public var referrers: [(collection: CollectionName, count: Int)] = []
    /// How many pictures would be deleted. `undo` cannot restore a picture.
    public var pictures = 0
    /// The names of the server's fields that this build does not know, and that `undo` cannot bring back.
    public var otherFields: [String] = []
}

/// Finds records by their titles, so that a user need not know ids, and finds what refers to a record.
public protocol LookupUseCase: Sendable {
    /// - Returns: The id for each text, which may be an id or a title. A text that matches no record is returned
    ///   unchanged.
    /// - Throws: `invalidInput` if several records have one of the titles, or the error that made the lookup fail.
    func ids(of texts: [String], in collection: CollectionName) async throws(AppError) -> [String]
    /// - Returns: Some of the stored records that contain this text. No request is made.
    func storedRecords(holding text: String, in collection: CollectionName) -> [AnyRecord]
    /// - Returns: The title of a stored record in the collection with this plural name. No request is made.
    func storedTitle(of id: String, in collection: String) -> String?

    /// - Returns: As much of the cost as can be determined. If a request fails, the stored copy is used instead.
    func cost(ofDeleting record: AnyRecord) async -> DeleteCost
}

extension LookupUseCase {
    /// Like `ids(of:in:)`, for one text.
    public func id(of text: String, in collection: CollectionName) async throws(AppError) -> String {
        try await ids(of: [text], in: collection).first ?? text
    }
}

/// Asks each collection's repository, so it works with or without a stored copy.
public struct DefaultLookupUseCase: LookupUseCase {
    private let repositories: [any RecordRepository]

    /// Takes one repository for each collection.
    public init(repositories: [any RecordRepository]) { self.repositories = repositories }

    /// A blank text is returned as it is, with no request.
    public func ids(of texts: [String], in collection: CollectionName) async throws(AppError) -> [String] {
        let named = texts.filter { !$0.trimmed.isEmpty }
        let found = try await ReferenceLookup(in: repositories).resolutions(
            of: named.map { RecordKey($0, in: collection) })
        return try texts.map { text throws(AppError) in
            switch found[RecordKey(text, in: collection)] ?? .success(text) {
            case .success(let id): return id
            case .failure(let reason):
                if case .noSuchRecord = reason.inputFault { return text }
                throw .invalid(collection.singular, reason)
            }
        }
    }

    /// Returns up to 1,000 records. An empty text matches every record.
    public func storedRecords(holding text: String, in collection: CollectionName) -> [AnyRecord] {
        let query = RecordQuery(text: text.isEmpty ? nil : text, pageSize: RecordQuery.largestPage)
        return repository(for: collection)?.cachedPage(of: query, at: .number(1))?.value.elements ?? []
    }

    /// Nil if the record is not stored, or there is no such collection.
    public func storedTitle(of id: String, in collection: String) -> String? {
        repositories.first { $0.schema.name.plural == collection }?.cachedRecord(withID: id)?.value.title
    }

    /// Runs one count query for each field that can refer to the record.
    public func cost(ofDeleting record: AnyRecord) async -> DeleteCost {
        var cost = DeleteCost(pictures: record.imageURL == nil ? 0 : 1)
        cost.otherFields = repository(for: record.schema.name)?.otherFields() ?? []
        for repository in repositories {
            var count = 0
            for field in repository.schema.fields where field.target == record.schema.name {
                var query = RecordQuery(pageSize: 1)
                query.filters = [Filter(field: field, comparison: .equal, value: .text(record.id))]
                // Ignore a failure here, and keep it out of the trail. The delete will hit the same failure and report
                // it.
                let page = await Trail.$current.withValue(nil) { try? await repository.page(of: query, at: .number(1)) }
                count += (page ?? repository.cachedPage(of: query, at: .number(1)))?.value.totalCount ?? 0
            }
            if count > 0 { cost.referrers.append((repository.schema.name, count)) }
        }
        return cost
    }

    private func repository(for name: CollectionName) -> (any RecordRepository)? {
        repositories.first { $0.schema.name == name }
    }
}
