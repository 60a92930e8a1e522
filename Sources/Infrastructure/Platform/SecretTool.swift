#if os(Linux)
    import Foundation

    /// The desktop's Secret Service, through libsecret's `secret-tool`. Linking libsecret would load GLib at every start,
    /// and a separate process can be ended when a locked keyring keeps it waiting.
    struct SecretTool: Keyring {
        /// `secret-tool` reads this many bytes at most, and stores the cut secret without a word.
        private static let inputLimit = 8_192
        private let tool: String
        private let environment: [String: String]
        private let patience: Duration

        /// Nil when there is no session bus or no `secret-tool`. `patience` is how long an unlock dialog may take.
        private let app: String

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

        /// The tool fails alike for a secret that is missing and for one that is locked.
        func lookUp(_ name: String) throws(StorageError) -> Secret? {
            guard let bytes = run(["lookup"], name).flatMap({ Data(base64Encoded: $0) }) else {
                throw StorageError(.keyringLocked, path: name)
            }
            return Secret(String(decoding: bytes, as: UTF8.self))
        }

        /// The secret travels on standard input, never as an argument, and in base64, which no locale can alter.
        func store(_ secret: Secret, as name: String) -> Bool {
            let input = Data(secret.revealed.utf8).base64EncodedData()
            return input.count < Self.inputLimit && run(["store", "--label=" + app], name, input: input) != nil
        }

        func remove(_ name: String) { _ = run(["clear"], name) }

        /// Returns what the tool printed, or nil if it failed or took too long.
        private func run(_ arguments: [String], _ name: String, input: Data = Data()) -> Data? {
            let command = [tool] + arguments + ["application", app.lowercased(), "name", name]
            return Subprocess.output(of: command, input: input, environment: environment, within: patience)
        }
    }
#endif
