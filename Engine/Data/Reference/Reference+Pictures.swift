package import EngineDomain
package import EngineEndpoints
import StrataData
import StrataDomain
package import StrataInfrastructure

extension ReferenceBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord> {
        Endpoint(
            .post, [collection.path, edit.base.id, "image"], headers: edit.changesNothing ? [:] : ifMatch(edit.base),
            body: file.form(with: edit),
            read: json(collection).record(in:))
    }
}
