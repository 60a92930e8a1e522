package import Domain
package import Infrastructure

extension DjangoBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write) -> Endpoint<AnyRecord> {
        Endpoint(.patch, ["items", edit.base.id, ""], body: file.form(with: edit), read: json(.items).record(in:))
    }
}
