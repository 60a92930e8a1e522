import DataLayer
import Domain
package import EngineDomain
package import EngineEndpoints
package import Infrastructure

extension ReferenceBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord> {
        Endpoint(
            .post, [collection.path, edit.base.id, "image"], headers: edit.changesNothing ? [:] : ifMatch(edit.base),
            body: file.form(with: edit),
            read: json(collection).record(in:))
    }
}
