package import Domain
package import Infrastructure

extension DjangoBackend: PictureEndpoints {
    package func upload(_ form: HTTPBody, with edit: Write) -> Endpoint<AnyRecord> {
        Endpoint(.patch, ["items", edit.base.id, ""], body: form, read: json(.items).record(in:))
    }
}
