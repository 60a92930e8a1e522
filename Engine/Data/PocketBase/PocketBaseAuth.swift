import Foundation
import StrataData
package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// PocketBase has a single token, which is also used to refresh itself until it expires. No route revokes it.
extension PocketBaseBackend: AuthEndpoints {
    package var newPasswordEndsSignIn: Bool { true }
    package var acceptsOAuthTokens: Bool { false }

    package func signInProblem(in refusal: HTTPResponse) -> AppError.SignInProblem? {
        struct Challenge: Decodable { let mfaId: String }
        if (try? refusal.decoded() as Challenge) != nil { return .needsSecondFactor }
        let message = (try? refusal.decoded() as Refusal)?.message ?? ""
        return message.hasSuffix("requirements to authenticate.") ? .notVerified : nil
    }

    package func login(name: String, password: Password) -> Endpoint<Tokens> {
        let body = HTTPBody.json(["identity": .string(name), "password": .string(password.revealed)])
        return Endpoint(.post, path("users", "auth-with-password"), body: body, needsToken: false, read: Self.tokens)
    }

    package func refresh(_ old: Tokens) -> Endpoint<Tokens> { profile.reading(Self.tokens).bearing(old.access) }

    package func register(email: String, name: String, password: Password) -> Endpoint<Tokens?>? {
        let members = Self.members(setting: password).merging(["email": .string(email), "name": .string(name)]) { $1 }
        return Endpoint<UserDTO>(.post, path("users", "records"), body: .json(members), needsToken: false).map { _ in
            nil
        }
    }

    package func changePassword(from current: Password, to new: Password) -> Endpoint<Void>? {
        let members = Self.members(setting: new).merging(["oldPassword": .string(current.revealed)]) { $1 }
        return Endpoint(.patch, path("users", "records", userID), body: .json(members))
    }

    /// Uses `auth-refresh`, which is the only route that returns a token's user, and the only one that answers 401.
    package var profile: Endpoint<User> {
        struct Reply: Decodable { let record: UserDTO }
        var endpoint = Endpoint<Reply>(.post, path("users", "auth-refresh")).map { $0.record.user }
        endpoint.isSafeToRepeat = true
        return endpoint
    }

    package func updateProfile(name: String?, bio: String?) -> Endpoint<User>? {
        let members = ["name": name, "bio": bio].compactMapValues { $0.map(JSONValue.string) }
        return Endpoint(.patch, path("users", "records", userID), body: .json(members)) {
            response throws(NetworkError) in
            let saved: UserDTO = try response.decoded()
            // PocketBase silently ignores a field that the collection does not have.
            guard bio == nil || saved.bio != nil else {
                throw NetworkError(.decoding(.field("bio")), mayHaveBeenSaved: true)
            }
            return saved.user
        }
    }

    private static func members(setting password: Password) -> [String: JSONValue] {
        ["password": .string(password.revealed), "passwordConfirm": .string(password.revealed)]
    }

    /// The token is refreshed after a tenth of its lifetime, so a sign-in lasts almost a whole lifetime from its last
    /// use.
    @Sendable private static func tokens(in response: HTTPResponse) throws(NetworkError) -> Tokens {
        struct Reply: Decodable { let token: Secret }
        let token = (try response.decoded() as Reply).token
        let life = token.jwtExpiry?.timeIntervalSince(response.date ?? Date()) ?? 3_600
        return Tokens(access: token, refresh: token, renewAfter: Date(timeIntervalSinceNow: life / 10))
    }
}

private struct UserDTO: Decodable {
    let id: String
    let name, email, bio: String?
    let created: WireDate

    var user: User {
        User(
            id: id, name: name?.isEmpty == false ? name ?? id : email ?? id, email: email, bio: bio == "" ? nil : bio,
            avatarURL: nil, isPremium: false, registeredAt: created.value)
    }
}

extension Secret {
    /// The `exp` claim of a JSON Web Token. The token's middle part is JSON, encoded as base64url.
    fileprivate var jwtExpiry: Date? {
        struct Claims: Decodable { let exp: Double }
        let part = revealed.split(separator: ".").dropFirst().first ?? ""
        let padding = String(repeating: "=", count: (4 - part.count % 4) % 4)
        let base64 = String(part.map { ["-": "+", "_": "/"][$0] ?? $0 }) + padding
        let claims = try? JSONDecoder().decode(Claims.self, from: Data(base64Encoded: base64) ?? Data())
        return claims.map { Date(timeIntervalSince1970: $0.exp) }
    }
}
