import StrataData
package import StrataDomain
import StrataEndpoints
package import StrataInfrastructure

extension DjangoBackend: UserEndpoints {
    package var profile: Endpoint<User> { Endpoint<UserDTO>(.get, ["me", ""]).map { $0.user } }

    package func updateProfile(name: String?, bio: String?) -> Endpoint<User>? {
        guard let name, bio == nil else { return nil }
        let first = name.prefix { $0 != " " }
        let body = HTTPBody.json([
            "first_name": .string(String(first)), "last_name": .string(name.dropFirst(first.count).trimmed),
        ])
        return Endpoint<UserDTO>(.patch, ["me", ""], body: body).map { $0.user }
    }
}

private struct UserDTO: Decodable {
    let id: WireID
    let username: String
    let email: String?
    let firstName: String?
    let lastName: String?
    let joined: WireDate

    enum CodingKeys: String, CodingKey {
        case id, username, email
        case firstName = "first_name"
        case lastName = "last_name"
        case joined = "date_joined"
    }

    var user: User {
        let name = "\(firstName ?? "") \(lastName ?? "")".trimmed
        return User(
            id: id.value, name: name.isEmpty ? username : name, email: email == "" ? nil : email, bio: nil,
            avatarURL: nil, isPremium: false, registeredAt: joined.value)
    }
}
