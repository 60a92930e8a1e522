/// When what is stored on this machine may stand in for the server. App chooses it as it builds the repositories.
public enum OfflineMode: Sendable {
    /// For scripts: success means that the server answered.
    case never
    /// For people: stored content shows first, and writes wait out an outage.
    case whenUnreachable
    /// No request leaves.
    case always
}
