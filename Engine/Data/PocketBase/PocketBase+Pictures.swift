package import EngineDomain
package import EngineEndpoints
import StrataDomain
package import StrataInfrastructure

extension PocketBaseBackend: PictureEndpoints {
    package func upload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord> {
        patch(for: edit, in: collection, body: file.form(with: edit))
    }

    /// A plain upload reads the row, stores the file, and writes every column back, which overwrites any edit that was
    /// saved in between. So the upload is sent in a batch.
    package func atomicUpload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<
        AnyRecord
    >? {
        let patch = patch(for: edit, in: collection, body: .json(json(collection).members(of: edit)))
        let payload = JSONValue.object(["requests": .array([patch.asBatchEntry().json(targetKey: "url")])])
        var batch = atomic(patch)
        batch?.body = file.form(["@jsonPayload": payload.text], fileField: "requests.0.image")
        return batch
    }

    /// PocketBase's files are below the server's base URL, which may itself have a path.
    package func location(ofPicture imageURL: String) -> Location {
        .path(imageURL.split(separator: "/").map(String.init))
    }

    private func patch(for edit: Write, in collection: RemoteCollection, body: HTTPBody) -> Endpoint<AnyRecord> {
        let read = json(collection).record(in:)
        return edit.changesNothing
            ? Endpoint(.patch, path(collection.path, "records", edit.base.id), body: body, read: read)
            : conditional(.patch, edit.base, in: collection, body: body).reading(read)
    }

    package var pictureToken: Endpoint<Secret>? {
        struct Reply: Decodable { let token: Secret }
        var endpoint = Endpoint<Reply>(.post, ["api", "files", "token"]).map { $0.token }
        endpoint.isSafeToRepeat = true
        return endpoint
    }
}
