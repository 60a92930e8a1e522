package import Domain
package import Infrastructure

extension PocketBaseBackend: PictureEndpoints {
    package func upload(_ form: HTTPBody, with edit: Write) -> Endpoint<AnyRecord> {
        let path = path(RemoteCollection.items.path, "records", edit.base.id)
        let read = json(.items).record(in:)
        return edit.changesNothing
            ? Endpoint(.patch, path, body: form, read: read)
            : conditional(.patch, edit.base, in: .items, body: form).reading(read)
    }

    package var pictureToken: Endpoint<Secret>? {
        struct Reply: Decodable { let token: Secret }
        var endpoint = Endpoint<Reply>(.post, ["api", "files", "token"]).map { $0.token }
        endpoint.isSafeToRepeat = true
        return endpoint
    }
}
