import Domain
package import EngineDomain
package import EngineEndpoints
package import Infrastructure

extension DjangoBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord> {
        Endpoint(
            .patch, [collection.path, edit.base.id, ""], body: file.form(with: edit), read: json(collection).record(in:)
        )
    }
}
