/// Something that one backend can do and another cannot. Rules ask for these, and never which backend it is.
public enum Capability: Hashable, Sendable {
    /// The sign-in name is an email address.
    case emailSignIn
    // These follow from the routes that a server has, so no backend states them.
    case registration, passwordChange, publicProfiles, bio
    /// Anything else, by its name, such as "pictures".
    case named(String)

    // Only the engine asks for the rest.
    /// The server's filters, sorting, search and page sizes can be trusted. Without this, the stored copy answers.
    case queries
    /// A create that is sent twice with one key is saved once. With `versions` too, any write that is sent again
    /// gets its first answer.
    case idempotencyKeys
    /// Every change to a record raises its version, and a write to an older version is refused.
    case versions
    /// A feed of changes. Without it, the whole list is walked.
    case feed
}
