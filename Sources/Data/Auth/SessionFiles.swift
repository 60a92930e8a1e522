import Foundation
package import StrataDomain
package import StrataInfrastructure

/// Stores the sign-in for one server, in files that all processes of the app share. The account is stored separately
/// from the tokens, so that working offline never needs the keyring.
package struct SessionFiles: Sendable {
    private struct AccountRecord: Codable {
        let login, id, name: String
        let email, bio, avatar: String?
        let premium: Bool
        let registered, stored: Int
    }

    fileprivate struct TokenRecord: Codable {
        let account, access, refresh: String
        let issuer: String?
        let renewAfter: Date?

        var tokens: Tokens { Tokens(access: Secret(access), refresh: Secret(refresh), renewAfter: renewAfter) }
    }

    let folder: String
    let changes = Broadcast()
    private let secrets: SecretStore
    private let issuer: String?
    private var accountPath: String { folder + "/account.json" }
    private var tokenPath: String { folder + "/tokens" }

    /// - Parameter issuer: The service that issues the tokens, or nil if the server issues them itself. Stored tokens
    ///   from a different issuer are ignored, so a refresh token is only ever sent to the service that issued it.
    package init(folder: String, secrets: SecretStore, issuer: String? = nil) {
        self.issuer = issuer
        self.folder = folder
        self.secrets = secrets
    }

    package func accountID() throws(AppError) -> String? { try storing(account)?.user.id }

    func session() throws(StorageError) -> Session {
        guard let account = try account() else { return .signedOut }
        guard let place = try secrets.place(of: tokenPath) else { return .ended(account) }
        return .signedIn(account, isInKeyring: place == .keyring)
    }

    package func account() throws(StorageError) -> Account? {
        guard let record: AccountRecord = try StoredJSON.read(accountPath) else { return nil }
        let user = User(
            id: record.id, name: record.name, email: record.email, bio: record.bio, avatarURL: record.avatar,
            isPremium: record.premium, registeredAt: Timestamp(microseconds: record.registered))
        return Account(loginName: record.login, user: user, storedAt: Timestamp(microseconds: record.stored))
    }

    func tokens() throws(StorageError) -> Tokens? { try tokenRecord()?.tokens }

    func begin(_ account: Account, tokens: Tokens) throws(StorageError) {
        try locked { () throws(StorageError) in
            try write(tokens, of: account.user.id)
            try write(account)
        }
    }

    /// Saves the latest profile. An unchanged profile is saved at most once a minute, because each save flushes to
    /// disk.
    func update(_ user: User) throws(StorageError) {
        try locked { () throws(StorageError) in
            guard let account = try account(), account.user.id == user.id,
                account.user != user || .now - account.storedAt > .seconds(60)
            else { return }
            try write(Account(loginName: account.loginName, user: user, storedAt: .now))
        }
    }

    package func end() throws(StorageError) {
        try locked { () throws(StorageError) in
            try secrets.remove(tokenPath)
            try Files.remove(accountPath)
            try ReplacingFile.removeLeftovers(in: folder)
        }
    }

    fileprivate func tokenRecord() throws(StorageError) -> TokenRecord? {
        guard let secret = try secrets.read(tokenPath) else { return nil }
        let record: TokenRecord = try StoredJSON.decode(Data(secret.revealed.utf8), at: tokenPath)
        return record.issuer == issuer ? record : nil
    }

    fileprivate func write(_ tokens: Tokens?, of accountID: String) throws(StorageError) {
        guard let tokens else { return try secrets.remove(tokenPath) }
        let record = TokenRecord(
            account: accountID, access: tokens.access.revealed, refresh: tokens.refresh.revealed, issuer: issuer,
            renewAfter: tokens.renewAfter)
        try secrets.write(
            Secret(String(decoding: try StoredJSON.encode(record, for: tokenPath), as: UTF8.self)), to: tokenPath)
    }

    fileprivate func locked<Value>(_ work: () throws(StorageError) -> Value) throws(StorageError) -> Value {
        let lock = try FileLock.acquireBriefly(folder + "/session.lock")
        defer {
            lock.release()
            changes.send()
        }
        return try work()
    }

    private func write(_ account: Account) throws(StorageError) {
        let user = account.user
        let record = AccountRecord(
            login: account.loginName, id: user.id, name: user.name, email: user.email, bio: user.bio,
            avatar: user.avatarURL, premium: user.isPremium, registered: user.registeredAt.microseconds,
            stored: account.storedAt.microseconds)
        try StoredJSON.write(record, to: accountPath)
    }
}

/// The token store for one account. Tokens of any other account are ignored, so one user's writes can never be sent
/// with another user's token.
package struct AccountTokens: TokenStore {
    private let session: SessionFiles
    private let accountID: String?

    package init(session: SessionFiles, accountID: String?) {
        self.session = session
        self.accountID = accountID
    }

    package func tokens() throws(StorageError) -> Tokens? {
        try session.tokenRecord().flatMap { $0.account == accountID ? $0.tokens : nil }
    }

    package func replace(_ old: Tokens, with new: Tokens?) throws(StorageError) -> Tokens? {
        try session.locked { () throws(StorageError) in
            let stored = try tokens()
            guard let accountID, stored == old else { return stored }
            try session.write(new, of: accountID)
            return new
        }
    }

    package func lockForRefresh() async throws(StorageError) -> FileLock {
        try await FileLock.acquire(session.folder + "/refresh.lock")
    }
}
