package import Domain
package import Infrastructure

extension ReferenceBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write) -> Endpoint<AnyRecord> {
        Endpoint(
            .post, ["items", edit.base.id, "image"], headers: edit.changesNothing ? [:] : ifMatch(edit.base),
            body: file.form(with: edit),
            read: json(.items).record(in:))
    }
}
