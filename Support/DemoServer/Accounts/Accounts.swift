import Foundation
import StrataCOpenSSL
import StrataInfrastructure

/// One sign-in. The tokens from a login, and from all its later refreshes, belong to the same `Session`.
struct Session: Sendable {
    let id: String
    let user: Int
}

/// The routes for registration, login, token refresh, logout and password changes. Passwords and tokens are stored only
/// as hashes.
struct Accounts {
    private static let accessSeconds = 15 * 60
    private static let passwordLength = 8...1_024
    let store: Store

    func session(of exchange: Exchange) throws(Problem) -> Session {
        try store.read { database in
            let sql = "SELECT session, user FROM tokens WHERE digest = ? AND expires > ?"
            guard let row = try database.row(sql, [Self.bearer(of: exchange), .integer(time(nil))]) else {
                throw Problem(401, "The access token is missing or has expired.")
            }
            return Session(id: row.text(0), user: row.integer(1))
        }
    }

    func register(_ exchange: Exchange) throws(Problem) -> Reply {
        var form = try Form(json: exchange)
        form.require("email", "password", "full_name")
        let email = form.text("email", length: 3...254)
        if let email, email.split(separator: "@", omittingEmptySubsequences: false).map(\.isEmpty) != [false, false] {
            form.refuse("email", "format", "This is not an email address.")
        }
        let name = form.text("full_name", length: 1...200)
        let password = form.text(
            "password", length: Self.passwordLength
        )
        try form.finish()
        let hash = PasswordHash(of: password ?? "")
        return try store.write { database in
            guard let user = try Self.addUser(email: email ?? "", name: name ?? "", hash: hash, to: database) else {
                throw Problem(field: "email", code: "taken", "An account with this email exists already.")
            }
            return try issueTokens(for: Session(id: UUID().uuidString, user: user), in: database, status: 201)
        }
    }

    func login(_ exchange: Exchange) throws(Problem) -> Reply {
        let form = try Form(json: exchange)
        guard case .text(let email) = form.values["email"], case .text(let password) = form.values["password"],
            let user = try user(where: "login = ?", .text(email.folded), withPassword: password)
        else { throw Problem(401, "The email or the password is wrong.") }
        return try store.write { try issueTokens(for: Session(id: UUID().uuidString, user: user), in: $0) }
    }

    /// A used refresh token stays valid until a token that replaced it is used. The user is therefore not signed out if
    /// the response is lost.
    func refresh(_ exchange: Exchange) throws(Problem) -> Reply {
        let token = try refreshToken(in: exchange)
        return try store.write { database in
            let found = try database.row(
                "SELECT session, user FROM tokens WHERE digest = ? AND expires IS NULL", [token]
            )
            .map { Session(id: $0.text(0), user: $0.integer(1)) }
            guard let session = found else { throw Problem(401, "The refresh token is no longer good.") }
            try database.run(
                """
                DELETE FROM tokens WHERE session = ?1
                AND (expires < ?3 OR expires IS NULL AND digest != ?2 AND parent IS NOT ?2)
                """, [.text(session.id), token, .integer(time(nil))])
            return try issueTokens(for: session, in: database, parent: token)
        }
    }

    func logout(_ exchange: Exchange) throws(Problem) -> Reply {
        try endSession(of: try refreshToken(in: exchange))
        return .noContent
    }

    /// Also ends the user's other sign-ins, in case someone else knew the old password.
    func changePassword(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        var form = try Form(json: exchange)
        form.require("current_password", "new_password")
        let new = form.text("new_password", length: Self.passwordLength)
        if let current = form.text("current_password", length: 0...1_024),
            try user(where: "id = ?", .integer(session.user), withPassword: current) == nil
        {
            form.refuse("current_password", "wrong", "This is not your current password.")
        }
        try form.finish()
        let hash = PasswordHash(of: new ?? "")
        try store.write { database in
            let user = SQLValue.integer(session.user)
            try database.run(
                "UPDATE users SET salt = ?, hash = ? WHERE id = ?", [.blob(hash.salt), .blob(hash.key), user])
            try database.run("DELETE FROM tokens WHERE user = ? AND session != ?", [user, .text(session.id)])
        }
        return .noContent
    }

    func expireToken(of exchange: Exchange) throws(Problem) {
        _ = try store.write { try $0.run("DELETE FROM tokens WHERE digest = ?", [Self.bearer(of: exchange)]) }
    }

    func revokeSession(of exchange: Exchange) throws(Problem) { try endSession(of: Self.bearer(of: exchange)) }

    /// Returns nil if the email is taken.
    static func addUser(email: String, name: String, hash: PasswordHash, to database: Database) throws(StorageError)
        -> Int?
    {
        guard try database.row("SELECT 1 FROM users WHERE login = ?", [.text(email.folded)]) == nil else { return nil }
        try database.run(
            "INSERT INTO users (login, email, name, pro, registered, salt, hash) VALUES (?, ?, ?, 0, ?, ?, ?)",
            [
                .text(email.folded), .text(email), .text(name), .text(Store.timestamp()), .blob(hash.salt),
                .blob(hash.key),
            ])
        return database.lastRowID
    }

    /// Returns the user's id if the password is correct. The slow hash runs outside the database lock. It also runs for
    /// an unknown user, so that the response time does not reveal whether the account exists.
    private func user(where condition: String, _ argument: SQLValue, withPassword password: String) throws(Problem)
        -> Int?
    {
        let found = try store.read { database in
            try database.row("SELECT id, salt, hash FROM users WHERE \(condition)", [argument])
                .map { (id: $0.integer(0), salt: $0.blob(1), key: $0.blob(2)) }
        }
        return PasswordHash(of: password, salt: found?.salt ?? [0]).key == found?.key ? found?.id : nil
    }

    private func endSession(of token: SQLValue) throws(Problem) {
        _ = try store.write {
            try $0.run("DELETE FROM tokens WHERE session = (SELECT session FROM tokens WHERE digest = ?)", [token])
        }
    }

    private func issueTokens(
        for session: Session, in database: Database, parent: SQLValue = .blob(nil), status: HTTPStatus = 200
    )
        throws -> Reply
    {
        let access = Digest.randomBytes(24).hex
        let refresh = Digest.randomBytes(24).hex
        for (token, expiry) in [(access, time(nil) + Self.accessSeconds), (refresh, nil)] {
            try database.run(
                "INSERT INTO tokens VALUES (?, ?, ?, ?, ?)",
                [Self.digest(token), .integer(session.user), .text(session.id), .integer(expiry), parent])
        }
        return .json(
            [
                "access_token": .string(access), "refresh_token": .string(refresh),
                "expires_in": .integer(Self.accessSeconds),
            ],
            status: status)
    }

    private func refreshToken(in exchange: Exchange) throws(Problem) -> SQLValue {
        guard case .text(let token) = try Form(json: exchange).values["refresh_token"] else {
            throw Problem(field: "refresh_token", code: "required", "This field is required.")
        }
        return Self.digest(token)
    }

    private static func bearer(of exchange: Exchange) -> SQLValue {
        let words = exchange.header("Authorization")?.split(separator: " ") ?? []
        return words.count == 2 && words[0].lowercased() == "bearer" ? digest(String(words[1])) : .blob(nil)
    }

    private static func digest(_ token: String) -> SQLValue { .blob(Digest.sha256(Array(token.utf8))) }
}

/// A salted scrypt hash. `key` is nil if there was not enough memory to compute it, and the database rejects a nil key.
struct PasswordHash {
    let salt: [UInt8]
    let key: [UInt8]?

    init(of password: String, salt: [UInt8] = Digest.randomBytes(16)) {
        self.salt = salt
        var key = [UInt8](repeating: 0, count: 32)
        // These are the cost parameters that RFC 7914 suggests for interactive logins.
        let status = EVP_PBE_scrypt(password, password.utf8.count, salt, salt.count, 1 << 14, 8, 1, 0, &key, 32)
        self.key = status == 1 ? key : nil
    }
}
