package import EngineEndpoints
import TrackerDomain

package struct TrackerBackend: AuthEndpoints {
    package let name = "tracker"

    package init() {}

    package var health: Endpoint<Void> { Endpoint(.get, ["health"], needsToken: false) }

    package var profile: Endpoint<User> {
        struct Reply: Decodable { let id, email: String }
        return Endpoint<Reply>(.get, ["users", "me"]).map {
            User(
                id: $0.id, name: $0.email, email: $0.email, bio: nil, avatarURL: nil, isPremium: false,
                registeredAt: .notGiven)
        }
    }

    package func login(name: String, password: Password) -> Endpoint<Tokens> {
        let form = HTTPBody.form(["username": name, "password": password.revealed])
        return Endpoint(.post, ["login", "access-token"], body: form, needsToken: false) {
            response throws(NetworkError) in
            Tokens(
                only: try response.decoded {
                    try $0.container(keyedBy: AnyKey.self).decode(Secret.self, forKey: "access_token")
                })
        }
    }

    /// A wrong password is a 400 here.
    package func restated(_ refusal: HTTPResponse) -> HTTPResponse {
        refusal.detail == "Incorrect email or password" ? HTTPResponse(401) : refusal
    }

    package func verdictOnToken(in response: HTTPResponse) -> TokenVerdict {
        response.status == 403 && response.detail == "Could not validate credentials" ? .bad : .good
    }

    package func fieldErrors(in response: HTTPResponse) -> [FieldError] {
        struct Reason: Decodable { let loc: [String], msg: String }
        let reasons = try? response.decoded() as [String: [Reason]]
        return (reasons?["detail"] ?? []).map { FieldError(serverField: $0.loc.last ?? "", reason: $0.msg) }
    }

    package func failure(in refusal: HTTPResponse) -> FailureCode? {
        refusal.status == 402 ? .planLimit : nil
    }
}

extension HTTPResponse {
    fileprivate var detail: String? { (try? decoded() as [String: String])?["detail"] }
}

extension TrackerBackend: RecordEndpoints {
    private func json(_ collection: RemoteCollection) -> RecordJSON {
        RecordJSON(collection) { ($0.createdAt, $0.updatedAt) = (nil, nil) }
    }

    package func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    > {
        let (skip, limit) = (String(position.skipped), query.pageSize.map(String.init))
        return Endpoint(.get, [collection.path, ""], query: ["skip": skip, "limit": limit]) {
            response throws(NetworkError) in
            try json(collection).page(in: response, rows: "data", total: "count", at: position)
        }
    }

    package func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord> {
        Endpoint(.get, [collection.path, id], read: json(collection).record(in:))
    }

    package func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord> {
        let json = json(collection)
        return Endpoint(
            write.isCreate ? .post : .put, [collection.path, write.isCreate ? "" : write.base.id],
            body: .json(json.members(of: write, whole: true)), read: json.record(in:))
    }

    package func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void> {
        Endpoint(.delete, [collection.path, record.id])
    }

    package func perform(_ action: String, as edit: Write, in collection: RemoteCollection, key: String) -> Endpoint<
        AnyRecord
    >? {
        Endpoint(.post, [collection.path, edit.base.id, action], body: .json([:]), read: json(collection).record(in:))
    }
}
