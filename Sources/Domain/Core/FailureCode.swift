/// Names a failure of an app's own. Its backend gives the code, and its Presentation words it.
public struct FailureCode: Hashable, Sendable {
    /// Scripts see it, and the outbox stores it, so it must not change.
    public let name: String

    /// `name` is such as "plan_limit".
    public init(_ name: String) {
        self.name = name
    }
}
