import EngineData
import EngineDomain
public import EngineEndpoints
import StrataData
public import StrataEndpoints

/// Describes an app that is built on the engine: its name, its collections, and the kinds of server that it supports.
public struct AppDefinition: Sendable {
    package let name: String
    package let version: String
    package let collections: [RemoteCollection]
    package let backends: [any AuthEndpoints & RecordEndpoints]
    /// Whether the app's demo server starts with the sample catalogue.
    package var isShop = false

    /// - Parameters:
    ///   - name: Such as "Tracker". The app's folders, environment variables, keyring entries, help and man page use
    ///     it.
    ///   - collections: The first one is the default for `search`, `import` and `export`.
    ///   - backends: Your own backends, which users choose with `server add --api`. They are added to the three
    ///     built-in backends. A backend with the same name as a built-in one replaces it.
    public init(
        name: String, version: String = "0.1.0", collections: [RemoteCollection],
        backends: [any AuthEndpoints & RecordEndpoints] = []
    ) {
        let builtIn: [any AuthEndpoints & RecordEndpoints] = [
            ReferenceBackend.forEngine, DjangoBackend(), PocketBaseBackend(),
        ]
        self.name = name
        self.version = version
        self.collections = collections.prefix(1).map(\.asMain) + collections.dropFirst()
        self.backends =
            builtIn.map { one in backends.first { $0.name == one.name } ?? one }
            + backends.filter { !builtIn.map(\.name).contains($0.name) }
    }
}
