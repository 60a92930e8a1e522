@testable import Domain

extension Item {
    static func sample(
        _ id: String = "1", name: String = "Lamp", cents: Int = 1_000, category: String = "other",
        description: String = "",
        tags: [String] = [], version: Int = 1, at moment: Int = 0
    ) -> Item {
        Item(
            id: ItemID(id),
            fields: ItemFields(
                name: name, price: Price(cents: cents)!, category: category, description: description, tags: tags),
            version: version, createdAt: Timestamp(microseconds: moment), updatedAt: Timestamp(microseconds: moment))
    }

    /// The next version, as someone else would have saved it.
    func changed(_ change: (inout ItemFields) -> Void) -> Item {
        var item = self
        change(&item.fields)
        item.version += 1
        return item
    }
}

extension Account {
    static let sample = Account(
        loginName: "demo@example.com",
        user: User(
            id: "1", name: "Demo User", email: "demo@example.com", bio: nil, avatarURL: nil, isPremium: false,
            registeredAt: Timestamp(microseconds: 0)),
        storedAt: Timestamp(microseconds: 0))
}

/// Knows one account, whose password is "right".
final class FakeAuth: AuthRepository, UserRepository {
    let requests = Locked(0)

    func account() -> Account? { .sample }
    func tokenPlace() -> TokenPlace? { .file }

    func login(name: String, password: Password) throws(AppError) -> Account {
        count()
        guard password.revealed == "right" else { throw .invalidCredentials }
        return .sample
    }

    func register(email: String, name: String, password: Password) -> Account {
        count()
        return .sample
    }

    func changePassword(from current: Password, to new: Password) { count() }

    func forgetSignIn() -> @Sendable () async -> Bool {
        count()
        return { true }
    }

    func user(withID id: String) throws(AppError) -> User {
        count()
        guard id == "1" else { throw .notFound(.user(id)) }
        return Account.sample.user
    }

    func profile() throws(AppError) -> User { try user(withID: "1") }
    func updateProfile(name: String?, bio: String?) throws(AppError) -> User { try user(withID: "1") }

    private func count() { requests.update { $0 += 1 } }
}
