extension ServerProfile {
    /// The name of the OAuth client secret in the keyring. It contains spaces, so it cannot clash with a header's name.
    public static let clientSecretName = "the client secret"

    /// The names of the secrets that the keyring holds for this server.
    public var secretNames: [String] { headerNames + (settings["client_secret"] == nil ? [] : [Self.clientSecretName]) }

}
