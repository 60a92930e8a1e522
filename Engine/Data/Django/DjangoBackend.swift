import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// A standard Django REST Framework site with simplejwt. An empty last segment gives each route its trailing slash.
///
/// This backend declares no capabilities, because a site may silently ignore a filter, a sort or a page size.
package struct DjangoBackend: Backend {
    package let name = "django"

    package init() {}

    /// Django has no health route. A 401 or 403 in the framework's error format also proves that the site is reachable.
    package var health: Endpoint<Void> {
        Endpoint<Refusal>(.get, ["me", ""], needsToken: false).map { _ in }.expecting(401, 403)
    }

    /// A site that lists session authentication first answers a bad token with 403 instead of 401.
    package func verdictOnToken(in response: HTTPResponse) -> TokenVerdict {
        guard response.status == 403 else { return response.status == 401 ? .bad : .good }
        let code = (try? response.decoded() as Refusal)?.code
        return ["token_not_valid", "user_not_found", "user_inactive"].contains(code) ? .bad : .good
    }

    package func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        let whole = FieldError.wholeInput
        // When a view raises an error that belongs to no field, the body is a plain JSON array.
        if let texts = try? response.decoded() as [String] {
            return [FieldError(serverField: whole, reason: texts.joined(separator: " "))]
        }
        let names = [
            "non_field_errors": whole, "detail": whole, "first_name": "name", "last_name": "name", "image": "file",
        ]
        let reasons: [String: Reasons] = (try? response.decoded()) ?? [:]
        return reasons.filter { $0.key != "code" }.sorted { $0.key < $1.key }.map { field, reasons in
            FieldError(serverField: names[field] ?? field, reason: reasons.texts.joined(separator: " "))
        }
    }
}

private struct Refusal: Decodable {
    let detail: String
    let code: String?
}

/// The error messages of one field. The JSON is a string, an array of strings or, for a list field, an object that maps
/// each index to an array.
private struct Reasons: Decodable {
    let texts: [String]

    init(from decoder: any Decoder) {
        let nested =
            (try? [Reasons](from: decoder))
            ?? (try? [String: Reasons](from: decoder))?.sorted { $0.key < $1.key }.map(\.value)
        texts = nested?.flatMap(\.texts) ?? (try? [String(from: decoder)]) ?? []
    }
}
