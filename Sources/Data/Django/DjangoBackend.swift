import Domain
import Infrastructure

extension Dialect {
    package static let django = Dialect(name: "django", backend: DjangoBackend())
}

/// A stock Django REST Framework site with simplejwt. The empty last segment gives each route its trailing slash.
struct DjangoBackend: Backend {
    /// A site may ignore a filter, a sort or a page size without saying so, so none of its queries are trusted.
    let capabilities = Capabilities([])
    let itemRoutes = (list: "GET items/", one: "GET items/{id}/")

    func login(name: String, password: Password) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["username": .string(name), "password": .string(password.revealed)])
        return Endpoint<DjangoTokenPair>(.post, ["token", ""], body: body, needsToken: false)
            .map { Tokens(access: $0.access, refresh: $0.refresh) }
    }

    func refresh(_ old: Tokens) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["refresh": .string(old.refresh.revealed)])
        return Endpoint<DjangoRefresh>(.post, ["token", "refresh", ""], body: body, needsToken: false)
            .map { Tokens(access: $0.access, refresh: $0.refresh ?? old.refresh) }
    }

    /// Only a site with simplejwt's blacklist has this route.
    func logout(_ tokens: Tokens) -> Endpoint<Void>? {
        Endpoint(
            .post, ["token", "blacklist", ""], body: .json(["refresh": .string(tokens.refresh.revealed)]),
            needsToken: false)
    }

    func register(email: String, name: String, password: Password) -> Endpoint<Tokens>? { nil }
    func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? { nil }
    func user(withID id: String) -> Endpoint<User>? { nil }

    var profile: Endpoint<User> { Endpoint<DjangoUser>(.get, ["me", ""]).map { $0.user } }

    func updateProfile(name: String?, bio: String?) -> Endpoint<User>? {
        guard let name, bio == nil else { return nil }
        let first = name.prefix { $0 != " " }
        let names: [String: JSONValue] = [
            "first_name": .string(String(first)), "last_name": .string(name.dropFirst(first.count).trimmed),
        ]
        return Endpoint<DjangoUser>(.patch, ["me", ""], body: .json(names)).map { $0.user }
    }

    func uploadPicture(_ form: HTTPBody, to id: ItemID, version: Int?) -> Endpoint<Item> {
        Endpoint<DjangoItem>(.patch, ["items", id.description, ""], body: form).map { $0.item }
    }

    func items(through api: API) -> any ItemRepository { DjangoItems(api: api) }

    /// There is no health route, but a refusal in the framework's own shape shows just as well that the site is there.
    var health: Endpoint<Void> {
        var endpoint = Endpoint<DjangoRefusal>(.get, ["me", ""], needsToken: false).map { _ in }
        endpoint.expectedStatuses = [401, 403]
        return endpoint
    }

    /// A site that lists session authentication first answers 403 in place of 401.
    func meansBadToken(_ response: HTTPResponse) -> Bool {
        guard response.status == 403 else { return response.status == 401 }
        return ["token_not_valid", "user_not_found", "user_inactive"].contains(
            (try? response.decoded() as DjangoRefusal)?.code)
    }

    func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        let names: [String: Field] = [
            "non_field_errors": .request, "detail": .request, "first_name": .name, "last_name": .name, "image": .file,
        ]
        // An error that a view raises for no one field comes as a bare list.
        let bareList = (try? response.decoded() as [String]).map { ["detail": DjangoReasons(texts: $0)] }
        let reasons: [String: DjangoReasons] = bareList ?? (try? response.decoded()) ?? [:]
        return reasons.filter { $0.key != "code" }.sorted { $0.key < $1.key }.prefix(20).map { field, reasons in
            FieldError(serverField: names[field]?.name ?? field, reason: reasons.texts.joined(separator: " "))
        }
    }
}
