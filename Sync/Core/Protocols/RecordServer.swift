/// What a server promises. The library takes extra care wherever a promise is missing.
package struct ServerGuarantees: OptionSet, Sendable {
    /// A create that is sent twice with the same key is saved once. If the server has `versions` too, any write that is
    /// sent again gets the same reply as the first time.
    package static let idempotencyKeys = Self(rawValue: 1)
    /// Each change gives a record a new version, and a write that is based on an older version is refused.
    package static let versions = Self(rawValue: 2)
    /// Each change raises `Record.version`. The library needs this to notice that a record has gone back.
    package static let orderedVersions = Self(rawValue: 4)
    /// The server refuses to delete a record while another record refers to it.
    package static let protectedReferences = Self(rawValue: 8)
    /// Every answer comes from the API itself, and the feed leaves out no change. The library then makes no extra
    /// requests to detect a gateway or a restore.
    package static let trustedAnswers = Self(rawValue: 16)

    package let rawValue: Int

    package init(rawValue: Int) { self.rawValue = rawValue }
}

/// One collection on a server. Its methods throw `SyncError`. Any other error stops the sync.
package protocol RecordServer: Sendable {
    var schema: Schema { get }
    var guarantees: ServerGuarantees { get }

    /// - Returns: One page of all the collection's records.
    func page(at position: PagePosition, size: Int) async throws -> Page<AnyRecord>
    /// - Throws: `notFound` if there is no such record.
    func record(withID id: String) async throws -> AnyRecord
    /// - Returns: The record as it was saved. Nil after a delete.
    /// - Throws: `outcomeUnknown` if the write may have been saved. Any other error means that it was not saved.
    func send(_ write: Write, key: String) async throws -> AnyRecord?
    /// - Returns: The latest change of each record, oldest first.
    /// - Throws: `invalidValues` for a cursor that the server does not know, or `noFeed`.
    func feed(after cursor: String?, limit: Int) async throws -> Page<Change>
    /// - Returns: False if sending an unknown create again could bring back a record that someone has deleted since.
    func canResendCreate(key: String) async throws -> Bool
    /// Looks for the record that an unknown create may have made. By default, the server cannot tell.
    func findCreated(by write: Write, key: String) async throws -> CreateSearch
    /// Whether an update may take several requests, so that a failed update may be partly saved. The default is false.
    var updatesInParts: Bool { get }
    /// If the feed does not report deletes, how often every page of the list is fetched to find them. The default is nil.
    var listingInterval: Duration? { get }
}

extension RecordServer {
    package func findCreated(by write: Write, key: String) async throws -> CreateSearch { .cannotTell }
    package var updatesInParts: Bool { false }
    package var listingInterval: Duration? { nil }
}

/// What a server knows about a create whose outcome is unknown.
package enum CreateSearch: Sendable {
    case found(AnyRecord)
    case didNotArrive, cannotTell
}

/// A server's route for sending many writes in one request.
package protocol BatchServer: Sendable {
    var largestBatch: Int { get }

    /// Sends entries that belong to different records. Each keeps its idempotency key, so it can be sent again alone.
    /// - Throws: A failure of the whole request, which is no final answer for any entry. It is `outcomeUnknown` if any
    ///   entry may have been saved.
    func save(_ entries: [OutboxEntry]) async throws -> BatchOutcome<SyncError>
}

/// How a batch ended. Nothing was saved unless the batch was answered.
package enum BatchOutcome<Failure: Error>: Sendable {
    /// The result that each entry would have had alone, in order. The record is nil after a delete.
    case answered([Result<AnyRecord?, Failure>])
    case refused, tooLarge, noRoute

    package func mapError<Other>(_ transform: (Failure) -> Other) -> BatchOutcome<Other> {
        switch self {
        case .answered(let answers): .answered(answers.map { $0.mapError(transform) })
        case .refused: .refused
        case .tooLarge: .tooLarge
        case .noRoute: .noRoute
        }
    }
}
