package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// The backend for the reference API, which docs/openapi.yaml describes.
package struct ReferenceBackend: Backend {
    package let name = "reference"
    package var capabilities: Set<Capability> = [.emailSignIn]

    package init() {}

    package var health: Endpoint<Void> { Endpoint(.get, ["health"], needsToken: false) }

    /// Decodes the field errors from an RFC 9457 problem details body. The rest of the body is ignored, because the
    /// HTTP status gives the same information.
    package func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        struct Detail: Decodable {
            let field: String
            let detail: String?
        }
        let details = try? response.decoded {
            try $0.container(keyedBy: AnyKey.self).superDecoder(forKey: "errors").rows(Detail.init)
        }
        return (details?.readable ?? []).map { detail in
            let renamed = ["full_name": "name", "new_password": "password"][detail.field]
            let field = detail.field.hasSuffix("_id") ? String(detail.field.dropLast(3)) : detail.field
            return FieldError(serverField: renamed ?? field, reason: detail.detail)
        }
    }
}
