import Domain
import Infrastructure

extension Dialect {
    package static let reference = Dialect(name: "reference", backend: ReferenceBackend())
}

/// The API that docs/openapi.yaml describes.
struct ReferenceBackend: Backend {
    let capabilities = Capabilities.all
    let itemRoutes = (list: "GET /items", one: "GET /items/{id}")

    func login(name: String, password: Password) -> Endpoint<Tokens> {
        tokens(from: "login", ["email": .string(name), "password": .string(password.revealed)])
    }

    func refresh(_ old: Tokens) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["refresh_token": .string(old.refresh.revealed)])
        return Endpoint<RefreshDTO>(.post, ["auth", "refresh"], body: body, needsToken: false)
            .map { $0.tokens(after: old) }
    }

    func logout(_ tokens: Tokens) -> Endpoint<Void>? {
        Endpoint(
            .post, ["auth", "logout"], body: .json(["refresh_token": .string(tokens.refresh.revealed)]),
            needsToken: false)
    }

    func register(email: String, name: String, password: Password) -> Endpoint<Tokens>? {
        tokens(
            from: "register",
            ["email": .string(email), "full_name": .string(name), "password": .string(password.revealed)])
    }

    func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? {
        let body = HTTPBody.json(["current_password": .string(current.revealed), "new_password": .string(new.revealed)])
        return Endpoint(.post, ["users", "me", "password"], body: body)
    }

    var profile: Endpoint<User> { Endpoint<UserDTO>(.get, ["users", "me"]).map { $0.user } }

    func updateProfile(name: String?, bio: String?) -> Endpoint<User>? {
        var changes: [String: JSONValue] = [:]
        changes["full_name"] = name.map(JSONValue.string)
        changes["bio"] = bio.map { .string($0.isEmpty ? nil : $0) }
        return Endpoint<UserDTO>(.patch, ["users", "me"], body: .json(changes)).map { $0.user }
    }

    func user(withID id: String) -> Endpoint<User>? { Endpoint<UserDTO>(.get, ["users", id]).map { $0.user } }

    func uploadPicture(_ form: HTTPBody, to id: ItemID, version: Int?) -> Endpoint<Item> {
        let headers = version.map { ["If-Match": "\"\($0)\""] } ?? [:]
        return Endpoint<ItemDTO>(.post, ["items", id.description, "image"], headers: headers, body: form).map {
            $0.item
        }
    }

    func items(through api: API) -> any ItemRepository { ReferenceItems(api: api) }

    var health: Endpoint<Void> { Endpoint(.get, ["health"], needsToken: false) }

    func meansBadToken(_ response: HTTPResponse) -> Bool { response.status == 401 }

    func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        let names = ["full_name": Field.name.name, "new_password": Field.password.name]
        let problem: ProblemDTO? = try? response.decoded()
        return problem?.errors.readable.prefix(20).map {
            FieldError(serverField: names[$0.field] ?? $0.field, reason: $0.detail)
        } ?? []
    }

    private func tokens(from route: String, _ body: [String: JSONValue]) -> Endpoint<Tokens> {
        Endpoint<TokensDTO>(.post, ["auth", route], body: .json(body), needsToken: false).map { $0.tokens }
    }
}
