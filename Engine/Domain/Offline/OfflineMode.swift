/// When the data on this machine may be used instead of the server. The App layer chooses the mode when it creates the
/// repositories.
public enum OfflineMode: Sendable {
    /// For scripts: success means that the server answered.
    case never
    /// For interactive use: stored content is shown first, and writes are queued while the server is unreachable.
    case whenUnreachable
    /// No request is sent.
    case always
}
