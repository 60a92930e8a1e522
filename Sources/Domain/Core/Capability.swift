/// Something that one backend can do and another cannot. Rules ask for these, and never which backend it is.
public enum Capability: Hashable, Sendable {
    /// The sign-in name is an email address.
    case emailSignIn
    // These follow from the routes that a server has, so no backend states them.
    case registration, passwordChange, publicProfiles, bio
    /// Anything else, by its name, such as "pictures".
    case named(String)
}
