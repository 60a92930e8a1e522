/// What is known about the way to the server. It is a hint for the prompt and for when to sync, never a gate.
public struct Connectivity: Equatable, Sendable {
    public enum Link: String, Sendable {
        case wifi, wired, cellular, other, loopback
    }

    public let isOnline: Bool
    /// Nil when the machine has no network.
    public let link: Link?

    public init(isOnline: Bool, link: Link?) {
        self.isOnline = isOnline
        self.link = link
    }
}

/// Follows the system's interfaces and how requests end.
public protocol ConnectivityMonitor: Sendable {
    var connectivity: Connectivity { get }
}
