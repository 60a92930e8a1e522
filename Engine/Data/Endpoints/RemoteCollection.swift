public import EngineDomain

/// A collection's path on a server, and the JSON keys of the fields that have another name there.
public struct RemoteCollection: Sendable {
    /// The collection's schema.
    public let schema: Schema
    /// The collection's segment in a URL path.
    public let path: String
    let wireNames: [String: String]
    /// True for the app's first collection. A 404 for its list means that the server's URL is wrong. A 404 for another
    /// collection's list means that the server does not have that collection.
    package var isMain = false

    /// - Parameters:
    ///   - path: By default the collection's plural name.
    ///   - wireNames: Maps a field's name to its JSON key, for each field where the two differ.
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
