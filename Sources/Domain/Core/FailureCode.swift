/// Identifies an app-specific error. `Backend.failure(in:)` returns the code, and the Presentation layer turns it into
/// a message.
public struct FailureCode: Hashable, Sendable {
    /// A name such as "plan_limit". Do not change it later, because scripts read it and it may be stored on disk.
    public let name: String

    public init(_ name: String) {
        self.name = name
    }
}
