import EngineDomain
import Foundation
import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// PocketBase, set up as in Examples/pocketbase. The server's URL is its origin, without `/api`.
///
/// PocketBase's filters ignore case only for ASCII letters. So this backend does not declare `Capability.queries`, and
/// every list is answered from the stored copy.
package struct PocketBaseBackend: Backend {
    package let name = "pocketbase"
    package let capabilities: Set<Capability> = [.emailSignIn, .idempotencyKeys]
    /// The signed-in user, who becomes the owner of each new record.
    private(set) var userID = ""

    package init() {}

    package var health: Endpoint<Void> { Endpoint(.get, ["api", "health"], needsToken: false) }

    package func signedIn(as accountID: String) -> Self {
        var backend = self
        backend.userID = accountID
        return backend
    }

    /// PocketBase treats a bad token as a guest: lists are empty, and other requests are refused. So those responses do
    /// not show whether the token is valid.
    package func verdictOnToken(in response: HTTPResponse) -> TokenVerdict {
        if response.status == 401 { return .bad }
        let isEmptyList = response.body.count < 200 && response.body.firstRange(of: #""items":[]"#.utf8) != nil
        return isEmptyList || [400, 403, 404].contains(response.status) ? .unclear : .good
    }

    package func restated(_ refusal: HTTPResponse) -> HTTPResponse {
        guard var reply = try? refusal.decoded() as Refusal else { return refusal }
        var restated = refusal
        if let (_, inner) = reply.failureInBatch {
            reply = inner
            restated.status = HTTPStatus(inner.status)
        }
        guard restated.status == 400 else { return restated }
        if reply.message.hasPrefix("Failed to authenticate") { restated.status = 401 }
        // A failed batch that names no failed request has timed out, and was rolled back.
        if reply.message.hasPrefix("Batch transaction failed") { restated.status = 408 }
        let isRepeatedID = ["validation_not_unique", "validation_pk_invalid"].contains(reply.fields["id"]?.code)
        if reply.message.hasPrefix("Failed to delete") || isRepeatedID { restated.status = 409 }
        return restated
    }

    package func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        guard let reply = try? response.decoded() as Refusal else { return [] }
        let names = ["identity": "email", "oldPassword": "current_password", "image": "file"]
        return (reply.failureInBatch?.refusal ?? reply).fields.sorted { $0.key < $1.key }.map {
            FieldError(serverField: names[$0] ?? $0, reason: $1.message)
        }
    }

    func path(_ collection: String, _ rest: String...) -> Location { .path(["api", "collections", collection] + rest) }

    /// PocketBase's error body. For a failed batch, it contains the error of the request that failed.
    struct Refusal: Decodable {
        struct Reason: Decodable {
            let code: String?
            let message: String?
            let response: Refusal?
        }

        let status: Int
        let message: String
        let fields: [String: Reason]
        private let requests: [String: Reason]

        init(from decoder: any Decoder) throws {
            let object = try decoder.container(keyedBy: AnyKey.self)
            status = try object.decode(Int.self, forKey: "status")
            message = try object.decode(String.self, forKey: "message")
            fields = (try? object.decode([String: Reason].self, forKey: "data")) ?? [:]
            requests = (try? object.decode([String: [String: Reason]].self, forKey: "data"))?["requests"] ?? [:]
        }

        var failureInBatch: (index: Int, refusal: Refusal)? {
            guard let (key, reason) = requests.first, let index = Int(key), let refusal = reason.response else {
                return nil
            }
            return (index, refusal)
        }
    }
}
