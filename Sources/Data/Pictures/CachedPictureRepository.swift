package import Domain
package import Foundation
package import Infrastructure

/// A backend that keeps a picture for each item.
package protocol PictureEndpoints: Backend {
    /// `form` has the picture, and the fields that `edit` changes.
    func upload(_ form: HTTPBody, with edit: Write) -> Endpoint<AnyRecord>
    /// For a server that wants a short-lived `token` in a picture's URL. The default is nil.
    var pictureToken: Endpoint<Secret>? { get }
}

extension PictureEndpoints {
    package var pictureToken: Endpoint<Secret>? { nil }
}

/// Pictures through a cache, which is revalidated by `ETag`. Many askers share one download.
package struct CachedPictureRepository: PictureRepository {
    let downloads = SharedWork<String, Result<Data, AppError>>()
    private let api: APIClient
    private let cache: ByteCache
    private let mode: OfflineMode

    package init(api: APIClient, cache: ByteCache, mode: OfflineMode) {
        self.api = api
        self.cache = cache
        self.mode = mode
    }

    package func inspect(fileAt path: String) throws(AppError) -> PictureFile {
        let file = try storing { () throws(StorageError) in try OpenFile(reading: path) }
        // A folder or a pipe has no size, and cannot be read again for a replay.
        guard let size = file.size else { throw .invalid("file", .notAPicture) }
        return PictureFile(
            path: path, size: size, firstBytes: try storing { () throws(StorageError) in try file.readAll(upTo: 12) })
    }

    package func upload(_ file: PictureFile, with edit: Write) async throws(AppError) -> AnyRecord {
        guard let endpoints = api.backend as? any PictureEndpoints else { throw .unsupported(.named("pictures")) }
        let mediaType = file.mediaType ?? "application/octet-stream"
        // Some servers judge a file by its name's ending, so that follows the content.
        let form = HTTPBody.multipart(
            Dictionary(uniqueKeysWithValues: edit.writtenFields.map { ($0.name, edit.mine?.text(of: $0) ?? "") }),
            fileField: "image",
            fileName: "picture." + mediaType.trimmingPrefix("image/"), mediaType: mediaType, path: file.path,
            size: file.size)
        var endpoint = endpoints.upload(form, with: edit)
        endpoint.timeout = .withoutProgress(HTTPRequest.defaultTimeout)
        return try await api.send(endpoint, to: .write(.record("item", id: edit.base.id)))
    }

    package func cachedPicture(of item: Item) async -> Data? {
        await cache.entry(for: key(for: item))?.bytes
    }

    package func picture(of item: Item) async throws(AppError) -> Data {
        guard let link = item.imageURL else { throw .notFound(.picture) }
        let result = await downloads.value(for: link) {
            await capture { () async throws(AppError) in try await download(link, of: item) }
        }
        do { return try (result ?? .failure(.cancelled)).get() } catch {
            guard mode != .never, error.isOutage else { throw error }
            if let cached = await cachedPicture(of: item) { return cached }
            if mode == .always { throw .networkUnavailable(.notStored) }
            throw error
        }
    }

    package func write(_ picture: Data, to path: String) throws(AppError) {
        try storing { () throws(StorageError) in
            let file = try ReplacingFile(at: path)
            try file.write(picture)
            try file.commit()
        }
    }

    package func hasContent(at path: String) -> Bool { (Files.size(of: path) ?? 0) > 0 }

    /// A query may hold a signature that differs on each read, so the item's id stands in for it.
    private func key(for item: Item) -> String {
        let location = item.imageLocation ?? ""
        return location == item.imageURL ? location : "\(location) \(item.id)"
    }

    private func download(_ link: String, of item: Item) async throws(AppError) -> Data {
        let cached = await cache.entry(for: key(for: item))
        var link = link
        if let endpoint = (api.backend as? any PictureEndpoints)?.pictureToken {
            link += "?token=" + (try await api.send(endpoint, to: .read())).revealed
        }
        var endpoint = Endpoint<ByteCache.Entry>(.get, .link(link), headers: ["Accept": "image/*, */*;q=0.5"]) {
            response throws(NetworkError) in
            if response.status == 304, let cached { return cached }
            if response.body.isEmpty { throw NetworkError(.emptyBody) }
            if response.headers["content-type"]?.hasPrefix("text/html") == true { throw NetworkError(.decoding(.html)) }
            return ByteCache.Entry(bytes: response.body, etag: response.headers["etag"])
        }
        endpoint.headers["If-None-Match"] = cached?.etag
        endpoint.expectedStatuses = [304]
        endpoint.replyLimit = PictureFile.sizeLimit
        endpoint.timeout = .withoutProgress(HTTPRequest.defaultTimeout)
        let entry = try await api.send(endpoint, to: .read(.picture))
        if entry != cached { await cache.store(entry, for: key(for: item)) }
        return entry.bytes
    }
}
