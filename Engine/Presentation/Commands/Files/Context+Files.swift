extension Context {
    package func requireConsentToReplace(_ path: String) async throws {
        try await require(
            "\(path) exists. Replace it?",
            else: Failure("\(path) exists, and was left as it is.", "Name another file, or give --yes to replace it."))
    }
}
