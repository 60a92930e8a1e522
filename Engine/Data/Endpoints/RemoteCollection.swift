public import EngineDomain

/// Where a collection is on a server, and the fields that have another name there.
public struct RemoteCollection: Sendable {
    /// Its table.
    public let schema: Schema
    /// Its segment of a URL.
    public let path: String
    let wireNames: [String: String]
    /// Set for an app's first. A 404 for its list means a wrong URL. For another's, it means that the server lacks it.
    package var isMain = false

    /// - Parameters:
    ///   - path: By default the collection's plural name.
    ///   - wireNames: The server's key for each field whose name is not its key.
    public init(_ schema: Schema, path: String? = nil, wireNames: [String: String] = [:]) {
        self.schema = schema
        self.path = path ?? schema.name.plural
        self.wireNames = wireNames
    }

    package func fieldName(forKey key: String) -> String {
        let reference = schema.fields.first { $0.target != nil && $0.name + "_id" == key }
        return wireNames.first { $0.value == key }?.key ?? reference?.name ?? key
    }

    package var asMain: RemoteCollection {
        var main = self
        main.isMain = true
        return main
    }
}
