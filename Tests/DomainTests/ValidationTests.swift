import Testing

@testable import Domain
@testable import DomainFakes

struct ValidationTests {
    let auth = FakeAuth()

    @Test func loginReportsEveryBadFieldBeforeAnyRequest() async {
        let login = ValidatingLogin(auth: auth, capabilities: .all)
        await #expect(
            throws: AppError.invalidInput([FieldError(.email, .notAnEmail), FieldError(.password, .required)])
        ) {
            try await login.login(name: "demo", password: Password(""))
        }
        #expect(auth.requests.value == 0)
    }

    @Test func loginTakesAUsernameWhereTheBackendDoesAndChecksNoLength() async throws {
        #expect(
            try await ValidatingLogin(auth: auth, capabilities: Capabilities([])).login(
                name: "demo", password: Password("right")) == .sample)
    }

    @Test func registrationChecksEverything() async {
        let faults = [
            FieldError(.email, .notAnEmail), FieldError(.name, .required), FieldError(.password, .tooShort(minimum: 8)),
            FieldError(.repeatedPassword, .doesNotMatch),
        ]
        await #expect(throws: AppError.invalidInput(faults)) {
            try await GuardedAccount(auth: auth, storage: Storage()).register(
                email: "a@", name: " ", password: Password("1234567"), repeated: Password("x"))
        }
        #expect(auth.requests.value == 0)
    }

    @Test func logoutKeepsUnsentWritesUnlessToldOtherwise() async throws {
        let storage = Storage()
        let account = GuardedAccount(auth: auth, storage: storage)
        await #expect(throws: AppError.conflict(.unsentWrites(2))) { try await account.logout(discardingUnsent: false) }
        #expect(storage.unsentCount() == 2)
        _ = try await account.logout(discardingUnsent: true)
        #expect(storage.unsentCount() == 0)
    }

    @Test(arguments: ["", ".", ".."])
    func anIDThatWouldNameAnotherRouteIsRefused(id: String) async {
        await #expect(throws: AppError.invalid(.id, .notAnID)) {
            try await ValidatingUsers(users: auth, auth: auth).user(withID: id)
        }
    }

    private static let limits: [(ItemField, Int, @Sendable (Int) -> String, ValidationError)] = [
        (.name, 200, { String(repeating: "한", count: $0) }, .tooLong(maximum: 200)),
        (.description, 10_000, { String(repeating: "x", count: $0) }, .tooLong(maximum: 10_000)),
        (.tags, 20, { (1...$0).map(String.init).joined(separator: ",") }, .tooMany(maximum: 20)),
        (.tags, 50, { String(repeating: "x", count: $0) }, .tooLong(maximum: 50)),
        (.price, 999_999_999, { "\($0).99" }, .priceOutOfRange),
    ]

    @Test(arguments: limits.indices)
    func anItemsLimitHoldsFromBothSides(index: Int) async throws {
        let (field, limit, make, reason) = Self.limits[index]
        let client = Client(server: FakeServer())
        var input: ItemInput = [.name: "Lamp", .price: "1"]
        input[field] = make(limit + 1)
        await #expect(throws: AppError.invalid(field.field, reason)) { try await client.edit.add(input, .never) }
        #expect(await client.server.requests == 0)
        input[field] = make(limit)
        _ = try await client.edit.add(input, .never)
        #expect(await client.server.items.count == 1)
    }

    @Test func anEditKeepsACategoryThatStrataDoesNotKnow() async throws {
        let client = Client(server: FakeServer([.sample(category: "toys")]))
        #expect(
            try await client.edit.edit(ItemID("1"), shown: nil, [.price: "2"], .never).item?.fields.category == "toys")
    }

    @Test func aListsOptionsAreAllChecked() {
        let error = #expect(throws: AppError.self) {
            try ListInput(sort: "colour", page: "0", pageSize: "1001").validated()
        }
        #expect(error?.summary == "invalidInput(page, per-page, sort)")
    }

    private final class Storage: AccountStorage {
        private let unsent = Locked(2)

        func unsentCount() -> Int { unsent.value }
        func withoutWriters<Value>(_ work: () throws(AppError) -> Value) throws(AppError) -> Value { try work() }
        func erase() { unsent.update { $0 = 0 } }
    }
}
