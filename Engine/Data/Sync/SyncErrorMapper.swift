package import EngineDomain

/// An error of a lower layer that has its own mapping, such as an error of the store.
package protocol MappedError: Error {
    var mapped: AppError { get }
}

/// Runs work on the sync core, and maps its failure.
package func syncing<Value>(_ work: () throws -> Value) throws(AppError) -> Value {
    do { return try work() } catch { throw AppError(mapping: error) }
}

/// Like `syncing`, for asynchronous work.
package func syncingAsync<Value>(_ work: () async throws -> Value) async throws(AppError) -> Value {
    do { return try await work() } catch { throw AppError(mapping: error) }
}

extension AppError {
    /// Maps an error that the sync core threw. An `AppError` that the core only rethrew is returned unchanged.
    package init(mapping error: any Error) {
        switch error {
        case let error as AppError: self = error
        case let error as SyncError: self = error.mapped
        case let error as any MappedError: self = error.mapped
        case is CancellationError: self = .cancelled
        default: self = .unknown(code: 0)
        }
    }
}

extension SyncError {
    fileprivate var mapped: AppError {
        func original(_ cause: ErrorCause?) -> AppError? { cause.map { AppError(mapping: $0.error) } }
        return switch self {
        case .unreachable(let cause): original(cause) ?? .networkUnavailable(.refused)
        case .noAnswer(let cause): original(cause) ?? .networkUnavailable(.connectionLost)
        case .serverFailed(let status): .server(.failed(code: status))
        case .unavailable(let cause): original(cause) ?? .server(.maintenance(retryAfter: nil))
        case .intercepted: .server(.intercepted)
        case .rateLimited(let wait): .rateLimited(retryAfter: wait)
        case .unauthorized(let cause): original(cause) ?? .unauthorized(.notSignedIn)
        case .tokenRefused: .unauthorized(.refused)
        case .unreadableField(let path): .decoding(.field(path))
        case .unreadableReply(let cause): original(cause) ?? .decoding(.malformed)
        case .createdWithoutID: .createdWithoutID
        case .outcomeUnknown(let cause, let entry): .outcomeUnknown(cause: cause?.mapped, entry: entry)
        case .noFeed: .unsupported(.feed)
        case .noCollection(let name): .unsupported(.named(name))

        case .forbidden: .forbidden
        case .notFound(.route): .notFound(.route)
        case .notFound(.record(let noun, let id)): .notFound(.record(noun, id: id))
        case .stale, .staleWithReason: .conflict(.refused)
        case .invalidValues(let problems): .invalidInput(problems.map(FieldError.init))
        case .inUse(let title): .conflict(.inUse(title: title))
        case .refused(let status): .unknown(code: status)
        case .refusedWithCode(let name): .custom(FailureCode(name))

        case .conflict(let write, let theirs): write.conflict(with: theirs)
        case .breaksRules(let old, let new): .invalidInput(old.schema.check(old, new))
        case .parked(let entry, let reason): .engine(.parked(entry: entry, reason: reason.mapped))
        case .blocked(let title, let entry): .engine(.waitsFor(title: title, entry: entry))
        case .partlySaved(let problems): .partlySaved(problems.map(FieldError.init))
        case .noSuchEntry(let number): .engine(.noOutboxEntry(number))
        case .notInConflict: .invalid("entry", .input(.notInConflict))
        case .unreadableRows(let rows): .engine(.unreadableRows(rows))
        case .repeatedID: .decoding(.field("id"))
        case .pagingStuck: .engine(.pagingStuck)
        case .listKeptChanging: .engine(.listKeptChanging)
        case .cancelled: .cancelled
        case .other(let cause): AppError(mapping: cause.error)
        }
    }
}

extension FieldError {
    init(_ problem: FieldProblem) {
        let reason: ValidationError =
            switch problem.reason {
            case .refusedByServer(let text): .refusedByServer(text)
            case .tooLargeForServer: .tooLargeForServer
            case .noSuchRecord(let title): .input(.noSuchRecord(title))
            case .noLongerFits(let value): .input(.noLongerFits(value))
            case .ignored(let value): .notKept(value)
            case .other(let cause): cause.error as? ValidationError ?? .refusedByServer(nil)
            }
        self.init(problem.field, reason, row: problem.row)
        record = problem.record
    }
}
