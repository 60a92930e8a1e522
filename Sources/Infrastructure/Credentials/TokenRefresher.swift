public import Foundation

/// A short-lived access token for requests, and the refresh token that is used to get the next pair.
public struct Tokens: Equatable, Sendable {
    public let access: Secret
    /// The server may accept a refresh token only once.
    public let refresh: Secret
    /// When to refresh early. Set this for a server that renews only tokens that are still valid. If it is nil, the
    /// tokens are refreshed only after the server rejects `access`.
    public let renewAfter: Date?

    public init(access: Secret, refresh: Secret, renewAfter: Date? = nil) {
        self.access = access
        self.refresh = refresh
        self.renewAfter = renewAfter
    }
}

/// Stores the tokens of one sign-in. Other processes share the same storage. Each method throws if the storage cannot
/// be used.
public protocol TokenStore: Sendable {
    /// - Returns: Nil when no one is signed in.
    func tokens() throws(StorageError) -> Tokens?
    /// Stores `new` only if the stored tokens are still `old`.
    /// - Returns: The tokens that are stored after the call.
    func replace(_ old: Tokens, with new: Tokens?) throws(StorageError) -> Tokens?
    /// Waits until no other process is refreshing the tokens.
    /// - Returns: A lock that the caller must release after its refresh.
    func lockForRefresh() async throws(StorageError) -> FileLock
}

/// Provides the access token, and refreshes it when the server rejects it.
///
/// A refresh token may work only once, so all requests that get a 401 share one refresh, across tasks and processes.
public final class TokenRefresher: Sendable {
    /// Asks the server for new tokens. Returns nil when the server has permanently rejected the old tokens.
    public typealias Refresh = @Sendable (Tokens) async throws(NetworkError) -> Tokens?

    /// Decides whether a response means that the token that was sent is invalid. The check may make its own request.
    public typealias Check = @Sendable (HTTPResponse, Secret) async throws(NetworkError) -> Bool

    struct Access {
        let secret: Secret
        /// True if the server has just issued this token. False if it was read from the store, and may have expired.
        let isFresh: Bool
    }

    let isBadToken: Check
    private let store: any TokenStore
    private let refresh: Refresh
    private let cached = Guarded<Tokens?>(nil)
    private let refreshes = SharedWork<Secret, Result<Access, NetworkError>>()

    /// By default, only a 401 means that the token is invalid. `refresh` is called while the store's lock is held.
    public init(
        store: any TokenStore, isBadToken: @escaping Check = { response, _ in response.status == 401 },
        refresh: @escaping Refresh
    ) {
        self.isBadToken = isBadToken
        self.store = store
        self.refresh = refresh
    }

    /// Clears the tokens that are cached in memory. Call this after a login or logout has changed the stored tokens.
    public func forget() { cached.update { $0 = nil } }

    /// Waits for a running refresh to finish. Exiting during a refresh could lose the only valid refresh token.
    public func finish(within limit: Duration) async {
        let deadline = ContinuousClock.now + limit
        while refreshes.askers > 0, .now < deadline, (try? await Task.sleep(for: .milliseconds(10))) != nil {}
    }

    /// Returns the stored access token. If `renewAfter` has passed, the tokens are refreshed first.
    func currentToken() async throws(NetworkError) -> Access {
        let stored = try storedTokens()
        if let due = stored.renewAfter, due < Date() {
            do { return try await token(replacing: stored.access) } catch {
                switch error.reason {
                case .signedOut, .transport: throw error
                // The old token is still valid, so use it. The next request tries the refresh again.
                default: break
                }
            }
        }
        return Access(secret: stored.access, isFresh: false)
    }

    private func storedTokens() throws(NetworkError) -> Tokens {
        try cached.update { cached throws(NetworkError) in
            do throws(StorageError) { if cached == nil { cached = try store.tokens() } } catch {
                throw NetworkError(.storage(error))
            }
            guard let cached else { throw NetworkError(.signedOut) }
            return cached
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
        // If the stored token is not the rejected one, another task or process has already refreshed it.
        if let old = current, isFresh {
            // The refresh may invalidate the old token, so first check that the store can be written.
            _ = try store.replace(old, with: old)
            let new: Tokens?
            do { new = try await refresh(old) } catch { return .failure(error.fromRefresh) }
            if new == nil { rejection = "the server rejected the refresh token" }
            current = try store.replace(old, with: new)
        }
        cached.update { [current] in $0 = current }
        return current.map { .success(Access(secret: $0.access, isFresh: isFresh)) }
            ?? .failure(NetworkError(.signedOut, cause: rejection))
    }
}
