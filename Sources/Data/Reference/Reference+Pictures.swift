package import Domain
package import Infrastructure

extension ReferenceBackend: PictureEndpoints {
    package func upload(_ form: HTTPBody, with edit: Write) -> Endpoint<AnyRecord> {
        Endpoint(
            .post, ["items", edit.base.id, "image"], headers: edit.changesNothing ? [:] : ifMatch(edit.base),
            body: form,
            read: json(.items).record(in:))
    }
}
