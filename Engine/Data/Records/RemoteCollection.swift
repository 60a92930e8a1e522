package import DataLayer
import Domain
package import EngineDomain
import Foundation
package import Infrastructure

/// Where a collection is on a server, and the fields that have another name there.
package struct RemoteCollection: Sendable {
    package let schema: Schema
    let path: String
    let wireNames: [String: String]
    /// A 404 for the main collection's list means a wrong URL. For another's, it means that the server lacks it.
    let isMain: Bool

    package init(_ schema: Schema, path: String, wireNames: [String: String] = [:], isMain: Bool = false) {
        self.schema = schema
        self.path = path
        self.wireNames = wireNames
        self.isMain = isMain
    }
}

/// How a backend lists, reads and writes any collection. It is written once, and names no field.
package protocol RecordEndpoints: Backend {
    /// Without `Capability.queries`, this may ignore all of the query but its page size.
    func list(_ collection: RemoteCollection, _ query: RecordQuery, at position: PagePosition) -> Endpoint<
        Page<AnyRecord>
    >
    func record(_ collection: RemoteCollection, id: String) -> Endpoint<AnyRecord>
    /// A create or an edit. It sends only `write.writtenFields`.
    func save(_ write: Write, in collection: RemoteCollection, key: String) -> Endpoint<AnyRecord>
    func delete(_ record: AnyRecord, in collection: RemoteCollection, key: String) -> Endpoint<Void>

    /// Where the client chooses a new record's id: the one that `save` gives it. A 409 for that create then means that
    /// it was saved before. The default is nil.
    func chosenID(forKey key: String) -> String?
    /// Where a write's precondition can be raced: the same write in a form where it cannot. If the server forbids that
    /// form, the plain one is sent. The default is nil.
    func atomic<Response>(_ write: Endpoint<Response>) -> Endpoint<Response>?
}

extension RecordEndpoints {
    package func chosenID(forKey key: String) -> String? { nil }
    package func atomic<Response>(_ write: Endpoint<Response>) -> Endpoint<Response>? { nil }
}
