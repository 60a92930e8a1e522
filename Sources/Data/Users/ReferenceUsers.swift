package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

/// The reference API's endpoints for reading and updating profiles.
extension ReferenceBackend: UserEndpoints {
    package var profile: Endpoint<User> { Endpoint<UserDTO>(.get, ["users", "me"]).map { $0.user } }

    package func user(withID id: String) -> Endpoint<User>? { Endpoint<UserDTO>(.get, ["users", id]).map { $0.user } }

    package func updateProfile(name: String?, bio: String?) -> Endpoint<User>? {
        var changes: [String: JSONValue] = [:]
        changes["full_name"] = name.map(JSONValue.string)
        changes["bio"] = bio.map { .string($0.isEmpty ? nil : $0) }
        return Endpoint<UserDTO>(.patch, ["users", "me"], body: .json(changes)).map { $0.user }
    }
}

private struct UserDTO: Decodable {
    let id: WireID
    let fullName: String
    let email: String?
    let bio: String?
    let avatar: String?
    let isPro: Bool?
    let registered: WireDate

    enum CodingKeys: String, CodingKey {
        case id, email, bio, avatar
        case fullName = "full_name"
        case isPro = "is_pro"
        case registered = "reg_date"
    }

    var user: User {
        User(
            id: id.value, name: fullName, email: email, bio: bio, avatarURL: avatar, isPremium: isPro ?? false,
            registeredAt: registered.value)
    }
}
