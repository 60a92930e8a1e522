extension ServerProfile {
    /// No header can have this name.
    public static let clientSecretName = "the client secret"

    /// What is kept in the keyring for it.
    public var secretNames: [String] { headerNames + (settings["client_secret"] == nil ? [] : [Self.clientSecretName]) }

}
