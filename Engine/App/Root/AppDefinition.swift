import EngineData
import EngineDomain
public import EngineEndpoints
import StrataData
public import StrataEndpoints

/// What makes one app on the engine: its name, its collections, and the kinds of server that it speaks to.
public struct AppDefinition: Sendable {
    package let name: String
    package let version: String
    package let collections: [RemoteCollection]
    package let backends: [any AuthEndpoints & RecordEndpoints]
    /// Whether its demo server starts with the sample catalogue.
    package var isShop = false

    /// - Parameters:
    ///   - name: Such as "Tracker". Its folders, variables, keyring entries, help and man page are named after it.
    ///   - collections: The first is the one that `search`, `import` and `export` mean.
    ///   - backends: Your own, which users choose with `server add --api`. They come besides the three that are built in,
    ///     and one with the name of one of those takes its place.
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
