/// A feature that only some backends support. Business rules check for a capability, never for a specific backend.
public enum Capability: Hashable, Sendable {
    /// The sign-in name is an email address.
    case emailSignIn
    // These capabilities depend on which endpoints a backend has, so a backend does not declare them.
    case registration, passwordChange, publicProfiles, bio
    /// Any other feature, identified by a name such as "pictures".
    case named(String)
}
