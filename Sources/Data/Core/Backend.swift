import Domain
import Infrastructure

/// One dialect of REST: its endpoints, and its shape of errors. An endpoint that it lacks is nil.
protocol Backend: Sendable {
    var capabilities: Capabilities { get }

    func login(name: String, password: Password) -> Endpoint<Tokens>
    func refresh(_ tokens: Tokens) -> Endpoint<Tokens>
    func logout(_ tokens: Tokens) -> Endpoint<Void>?
    func register(email: String, name: String, password: Password) -> Endpoint<Tokens>?
    func changePassword(from current: Password, to new: Password) -> Endpoint<Void>?

    var profile: Endpoint<User> { get }
    func updateProfile(name: String?, bio: String?) -> Endpoint<User>?
    func user(withID id: String) -> Endpoint<User>?

    func uploadPicture(_ form: HTTPBody, to id: ItemID, version: Int?) -> Endpoint<Item>
    func items(through api: API) -> any ItemRepository

    /// The cheapest request that shows whether the server is there.
    var health: Endpoint<Void> { get }
    /// The routes that `items(through:)` reads a list and one item from, for `server check` to name.
    var itemRoutes: (list: String, one: String) { get }
    func fieldErrors(in response: HTTPResponse) -> [FieldError]
    /// Whether a refusal is about the token that was sent, so that a new one could help.
    func meansBadToken(_ response: HTTPResponse) -> Bool
}

/// A backend under the name that users choose it by.
package struct Dialect: Sendable {
    package let name: String
    let backend: any Backend
}

extension ItemFields {
    /// The named fields as both dialects spell them.
    func json(_ fields: [ItemField], noDescription: String?) -> [String: JSONValue] {
        fields.reduce(into: [:]) { json, field in
            json[field.rawValue] =
                switch field {
                case .tags: .strings(tags)
                case .description: .string(description.isEmpty ? noDescription : description)
                case .name, .price, .category: .string(self[field])
                }
        }
    }
}
