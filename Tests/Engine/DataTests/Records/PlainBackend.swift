import EngineEndpoints
import StrataEndpoints
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopData

/// A backend with only what is required, and a refresh.
struct PlainBackend: AuthEndpoints, RecordEndpoints {
    let name = "plain"
    var health: Endpoint<Void> { Endpoint(.get, ["ping"], needsToken: false) }
    var profile: Endpoint<User> { Endpoint<UserDTO>(.get, ["me"]).map { $0.user } }

    func login(name: String, password: Password) -> Endpoint<Tokens> {
        session(["name": .string(name), "password": .string(password.revealed)])
    }

    func refresh(_ tokens: Tokens) -> Endpoint<Tokens> { session(["refresh": .string(tokens.refresh.revealed)]) }

    func list(_ collection: RemoteCollection, _: RecordQuery, at _: PagePosition) -> Endpoint<Page<AnyRecord>> {
        Endpoint(.get, [collection.path]) { response throws(NetworkError) in
            let rows = try response.decoded { try $0.rows(RecordJSON(collection).record(from:)) }
            return Page(rows.readable, next: .cursor(nil), hasMore: false, unreadable: rows.unreadable)
        }
    }

    func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord> {
        Endpoint(.get, [collection.path, id], read: RecordJSON(collection).record(in:))
    }

    func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord> {
        let json = RecordJSON(collection)
        let path: Location = write.isCreate ? [collection.path] : [collection.path, write.base.id]
        return Endpoint(write.isCreate ? .post : .patch, path, body: .json(json.members(of: write)), read: json.record)
    }

    func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void> {
        Endpoint(.delete, [collection.path, record.id])
    }

    private func session(_ body: [String: JSONValue]) -> Endpoint<Tokens> {
        Endpoint<TokensDTO>(.post, ["session"], body: .json(body), needsToken: false).map { $0.tokens }
    }
}

private struct TokensDTO: Decodable {
    let access, refresh: Secret

    var tokens: Tokens { Tokens(access: access, refresh: refresh) }
}

private struct UserDTO: Decodable {
    let id, name: String
    let joined: WireDate

    var user: User {
        User(id: id, name: name, email: nil, bio: nil, avatarURL: nil, isPremium: false, registeredAt: joined.value)
    }
}

@Test(arguments: [("\"7\"", "\"7\""), ("W/\"7\"", nil)])
func aBackendThatStatesNothingReadsFirstAndSendsAStrongETagBack(etag: String, sent: String?) async throws {
    let times = #""created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z""#
    let item = StubTransport.Reply.status(200, #"{"id":1,"name":"Lamp","price":2,\#(times)}"#, headers: ["etag": etag])
    let stub = StubTransport(["GET /items/1": [item], "DELETE /items/1": [.status(204)]])
    let items = RemoteRecordRepository(.items, api: stub.api(PlainBackend()), endpoints: PlainBackend())
    _ = try await items.save(.delete(try await items.record(withID: "1").value), key: "")
    #expect(await stub.requests.map(\.method) == [.get, .get, .delete])
    #expect(await stub.requests.last?.headers["If-Match"] == sent)
}
