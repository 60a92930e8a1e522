import StrataStorage
import StrataSyncCore

/// The reason for a rejection, in the form in which the outbox stores it: an HTTP status, and the details.
struct StoredRejection: Decodable {
    struct Reason: Decodable {
        let field: String
        /// The server's own explanation.
        var text: String?
        /// The title of the record that the field refers to, if that record no longer exists.
        var missing: String?
    }

    var status = 422
    var reasons: [Reason] = []
    /// The title of a record that cannot be deleted, because other records refer to it.
    var used: String?
    /// The name of the app's custom error code.
    var code: String?

    init(_ error: SyncError) {
        switch error {
        case .invalid(FieldProblem.wholeWrite, .tooLargeForServer): status = 413
        case .invalidValues(let problems):
            reasons = problems.map { problem in
                switch problem.reason {
                case .refusedByServer(let text): Reason(field: problem.field, text: text)
                case .noSuchRecord(let title): Reason(field: problem.field, missing: title)
                default: Reason(field: problem.field)
                }
            }
        case .refusedWithCode(let name), .staleWithReason(let name): code = name
        case .forbidden: status = 403
        case .notFound: status = 404
        case .stale: status = 409
        case .inUse(let title): (status, used) = (409, title)
        case .refused(let code): status = code
        default: status = 400
        }
    }

    var json: JSONValue {
        let reasons = reasons.map {
            JSONValue.object(["field": .string($0.field), "text": .string($0.text), "missing": .string($0.missing)])
        }
        return .object([
            "status": .integer(status), "reasons": .array(reasons), "used": .string(used), "code": .string(code),
        ])
    }

    var error: SyncError {
        if let code { return .refusedWithCode(code) }
        return switch status {
        case 422:
            .invalidValues(
                reasons.map {
                    FieldProblem($0.field, $0.missing.map { .noSuchRecord($0) } ?? .refusedByServer($0.text))
                })
        case 403: .forbidden
        case 413: .invalid(FieldProblem.wholeWrite, .tooLargeForServer)
        case 404: .notFound(.route)
        case 409: used.map { .inUse(title: $0) } ?? .stale
        default: .refused(status: status)
        }
    }
}
