// The guarantees that a backend can give to the engine. The engine does extra checks for each missing guarantee.

extension Capability {
    /// The server's filters, sorting, search and page sizes can be trusted. Without this capability, queries are
    /// answered from the stored copy.
    public static let queries = Capability.named("filters and sorting")
    /// A create that is sent twice with one idempotency key is saved once. With `versions` too, any write that is sent
    /// again gets the same reply as the first time.
    public static let idempotencyKeys = Capability.named("idempotency keys")
    /// Every change to a record raises its version, and a write that is based on an older version is refused.
    public static let versions = Capability.named("versions")
    /// The server has a feed of changes. Without it, every page of the list is fetched.
    public static let feed = Capability.named("a feed of changes")
    /// The server refuses to delete a record while another refers to it. Without this, the engine checks first.
    public static let protectedReferences = Capability.named("protected references")
}
