#if os(Linux)
    import Foundation

    /// Stores secrets in the Linux desktop's keyring (the Secret Service) by running libsecret's `secret-tool`.
    ///
    /// Linking libsecret instead would load GLib at every start. Also, a separate process can be killed when a locked
    /// keyring keeps it waiting.
    struct SecretTool: Keyring {
        /// `secret-tool` reads at most this many bytes, and silently truncates a longer secret.
        private static let inputLimit = 8_192
        private let tool: String
        private let environment: [String: String]
        private let patience: Duration

        private let app: String

        /// Returns nil when there is no D-Bus session bus or no `secret-tool`. `patience` is how long to wait for the
        /// user to answer the unlock dialog.
        init?(app: String, environment: [String: String], patience: Duration) {
            self.app = app
            let hasBus =
                environment["DBUS_SESSION_BUS_ADDRESS"] != nil
                || environment["XDG_RUNTIME_DIR"].map { Files.exists($0 + "/bus") } == true
            guard hasBus else { return nil }
            let candidates = (environment["PATH"] ?? "").split(separator: ":").map { $0 + "/secret-tool" }
            guard let tool = candidates.first(where: { access(String($0), X_OK) == 0 }) else { return nil }
            self.tool = String(tool)
            self.environment = environment
            self.patience = patience
        }

        /// Never returns nil, because `secret-tool` fails in the same way for a missing secret and a locked keyring.
        func lookUp(_ name: String) throws(StorageError) -> Secret? {
            guard let bytes = run(["lookup"], name).flatMap({ Data(base64Encoded: $0) }) else {
                throw StorageError(.keyringLocked, path: name)
            }
            return Secret(String(decoding: bytes, as: UTF8.self))
        }

        /// The secret is passed on standard input, because other users can see a program's arguments. It is encoded in
        /// base64, so that the locale cannot change it.
        func store(_ secret: Secret, as name: String) -> Bool {
            let input = Data(secret.revealed.utf8).base64EncodedData()
            return input.count < Self.inputLimit && run(["store", "--label=" + app], name, input: input) != nil
        }

        func remove(_ name: String) { _ = run(["clear"], name) }

        /// Returns the output of `secret-tool`, or nil if it failed or timed out.
        private func run(_ arguments: [String], _ name: String, input: Data = Data()) -> Data? {
            let command = [tool] + arguments + ["application", app.lowercased(), "name", name]
            return Subprocess.output(of: command, input: input, environment: environment, within: patience)
        }
    }
#endif
