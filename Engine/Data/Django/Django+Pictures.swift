package import EngineDomain
package import EngineEndpoints
import StrataDomain
package import StrataInfrastructure

extension DjangoBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord> {
        Endpoint(
            .patch, [collection.path, edit.base.id, ""], body: file.form(with: edit), read: json(collection).record(in:)
        )
    }
}
