import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// A stock Django REST Framework site with simplejwt. An empty last segment gives each route its trailing slash.
///
/// It states no capability. A site may ignore a filter, a sort or a page size without saying so.
package struct DjangoBackend: Backend {
    package let name = "django"

    package init() {}

    /// There is no health route, but a refusal in the framework's own shape shows just as well that the site is there.
    package var health: Endpoint<Void> {
        Endpoint<Refusal>(.get, ["me", ""], needsToken: false).map { _ in }.expecting(401, 403)
    }

    /// A site that lists session authentication first answers 403 in place of 401.
    package func verdictOnToken(in response: HTTPResponse) -> TokenVerdict {
        guard response.status == 403 else { return response.status == 401 ? .bad : .good }
        let code = (try? response.decoded() as Refusal)?.code
        return ["token_not_valid", "user_not_found", "user_inactive"].contains(code) ? .bad : .good
    }

    package func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        let whole = FieldError.wholeInput
        // An error that a view raises for no one field comes as a bare list.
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

/// What is wrong with one field: a text, a list of them or, for a list field, lists by index.
private struct Reasons: Decodable {
    let texts: [String]

    init(from decoder: any Decoder) {
        let nested =
            (try? [Reasons](from: decoder))
            ?? (try? [String: Reasons](from: decoder))?.sorted { $0.key < $1.key }.map(\.value)
        texts = nested?.flatMap(\.texts) ?? (try? [String(from: decoder)]) ?? []
    }
}
