public import Foundation

/// A short-lived token for requests, and one that buys the next pair.
public struct Tokens: Equatable, Sendable {
    /// Sent with each request that needs a token.
    public let access: Secret
    /// Buys the next pair, and may work only once.
    public let refresh: Secret
    /// For a server that renews only a token which is still good. Others are asked once they have refused it.
    public let renewAfter: Date?

    /// With no `renewAfter`, they are renewed only once the server has refused `access`.
    public init(access: Secret, refresh: Secret, renewAfter: Date? = nil) {
        self.access = access
        self.refresh = refresh
        self.renewAfter = renewAfter
    }
}

/// Where the tokens of one sign-in rest. Other processes use the same place. Each method throws if it cannot be used.
public protocol TokenStore: Sendable {
    /// - Returns: Nil when no one is signed in.
    func tokens() throws(StorageError) -> Tokens?
    /// Stores `new` only if `old` is still there.
    /// - Returns: What is stored afterwards.
    func replace(_ old: Tokens, with new: Tokens?) throws(StorageError) -> Tokens?
    /// Waits until no other process is refreshing.
    /// - Returns: The lock, which holds until it is released.
    func lockForRefresh() async throws(StorageError) -> FileLock
}

/// Makes one refresh for any number of 401s, across tasks and processes, since a refresh token may work only once.
public final class TokenRefresher: Sendable {
    /// Asks the server for new tokens. It returns nil when the server has rejected the old ones for good.
    public typealias Refresh = @Sendable (Tokens) async throws(NetworkError) -> Tokens?

    /// Whether an answer means that the token which was sent is bad. It may ask the server.
    public typealias Check = @Sendable (HTTPResponse, Secret) async throws(NetworkError) -> Bool

    struct Access {
        let secret: Secret
        /// Whether the server has just issued it, in answer to this 401.
        let isFresh: Bool
    }

    let isBadToken: Check
    private let store: any TokenStore
    private let refresh: Refresh
    private let known = Guarded<Tokens?>(nil)
    private let refreshes = SharedWork<Secret, Result<Access, NetworkError>>()

    /// By default, only a 401 means a bad token. `refresh` is called under the store's lock.
    public init(
        store: any TokenStore, isBadToken: @escaping Check = { response, _ in response.status == 401 },
        refresh: @escaping Refresh
    ) {
        self.isBadToken = isBadToken
        self.store = store
        self.refresh = refresh
    }

    /// Drops the tokens held in memory, after a login or logout has replaced the stored ones.
    public func forget() { known.update { $0 = nil } }

    /// Waits for a refresh that is under way. Ending the process during one could lose the only good refresh token.
    public func finish(within limit: Duration) async {
        let deadline = ContinuousClock.now + limit
        while refreshes.askers > 0, .now < deadline, (try? await Task.sleep(for: .milliseconds(10))) != nil {}
    }

    /// The stored token, renewed first if its time for that has come.
    func currentToken() async throws(NetworkError) -> Access {
        let stored = try storedTokens()
        if let due = stored.renewAfter, due < Date() {
            do { return try await token(replacing: stored.access) } catch {
                switch error.reason {
                case .signedOut, .transport: throw error
                // The old token is still good, and the next request tries again.
                default: break
                }
            }
        }
        return Access(secret: stored.access, isFresh: false)
    }

    private func storedTokens() throws(NetworkError) -> Tokens {
        try known.update { known throws(NetworkError) in
            do throws(StorageError) { if known == nil { known = try store.tokens() } } catch {
                throw NetworkError(.storage(error))
            }
            guard let known else { throw NetworkError(.signedOut) }
            return known
        }
    }

    func token(replacing stale: Secret) async throws(NetworkError) -> Access {
        let result = await refreshes.value(for: stale) { [self] in
            do throws(StorageError) { return try await renew(stale) } catch {
                return .failure(NetworkError(.storage(error)))
            }
        }
        guard let result else { throw NetworkError(.transport(.cancelled)) }
        return try result.get()
    }

    private func renew(_ stale: Secret) async throws(StorageError) -> Result<Access, NetworkError> {
        let lock = try await store.lockForRefresh()
        defer { lock.release() }
        var current = try store.tokens()
        var rejection: String?
        let isFresh = current?.access == stale
        // If the stored token is another one, someone has refreshed already and this 401 is just late.
        if let old = current, isFresh {
            // The refresh may use the old token up, so first make sure that the new one can be stored.
            _ = try store.replace(old, with: old)
            let new: Tokens?
            do { new = try await refresh(old) } catch { return .failure(error.fromRefresh) }
            if new == nil { rejection = "the server rejected the refresh token" }
            current = try store.replace(old, with: new)
        }
        known.update { [current] in $0 = current }
        return current.map { .success(Access(secret: $0.access, isFresh: isFresh)) }
            ?? .failure(NetworkError(.signedOut, cause: rejection))
    }
}
