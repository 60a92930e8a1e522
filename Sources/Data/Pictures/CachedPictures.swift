import Domain
import Foundation
import Infrastructure

/// Pictures through a cache, which is revalidated by `ETag`. Many askers share one download.
struct CachedPictures: PictureRepository {
    let api: API
    let cache: ByteCache
    let downloads = SharedWork<String, Result<Data, AppError>>()

    init(api: API, cache: ByteCache) {
        self.api = api
        self.cache = cache
    }

    func inspect(fileAt path: String) throws(AppError) -> PictureFile {
        let file = try storing { () throws(StorageError) in try OpenFile(reading: path) }
        // A folder or a pipe has no size, and cannot be read again for a replay.
        guard let size = file.size else { throw .invalid(.file, .notAPicture) }
        return PictureFile(
            path: path, size: size, firstBytes: try storing { () throws(StorageError) in try file.readAll(upTo: 12) })
    }

    func upload(_ file: PictureFile, to id: ItemID, version: Int?, text: ItemInput) async throws(AppError) -> Item {
        let mediaType = file.mediaType ?? "application/octet-stream"
        // Some servers judge a file by its name's ending, so that follows the content.
        let form = HTTPBody.multipart(
            Dictionary(uniqueKeysWithValues: text.map { ($0.rawValue, $1) }), fileField: "image",
            fileName: "picture." + mediaType.trimmingPrefix("image/"), mediaType: mediaType, path: file.path,
            size: file.size)
        var endpoint = api.backend.uploadPicture(form, to: id, version: version)
        endpoint.timeout = .withoutProgress(HTTPRequest.defaultTimeout)
        return try await api.send(endpoint, to: .write(.item(id)))
    }

    func cachedPicture(of item: Item) async -> Data? {
        await cache.entry(for: key(for: item))?.bytes
    }

    func picture(of item: Item) async throws(AppError) -> Data {
        guard let link = item.imageURL else { throw .notFound(.picture(item.id)) }
        let result = await downloads.value(for: link) {
            await capture { () async throws(AppError) in try await download(link, of: item) }
        }
        return try (result ?? .failure(.cancelled)).get()
    }

    func write(_ picture: Data, to path: String) throws(AppError) {
        try storing { () throws(StorageError) in
            let file = try ReplacingFile(at: path)
            try file.write(picture)
            try file.commit()
        }
    }

    func hasContent(at path: String) -> Bool { Files.size(of: path) ?? 0 > 0 }

    /// A query may hold a signature that differs on each read, so the item's id stands in for it.
    private func key(for item: Item) -> String {
        let location = item.pictureLocation ?? ""
        return location == item.imageURL ? location : "\(location) \(item.id)"
    }

    private func download(_ link: String, of item: Item) async throws(AppError) -> Data {
        let cached = await cache.entry(for: key(for: item))
        var endpoint = Endpoint<ByteCache.Entry>(.get, .link(link), headers: ["Accept": "image/*, */*;q=0.5"]) {
            response throws(NetworkError) in
            if response.status == 304, let cached { return cached }
            if response.body.isEmpty { throw NetworkError(.emptyBody) }
            if response.headers["content-type"]?.hasPrefix("text/html") == true { throw NetworkError(.decoding(.html)) }
            return ByteCache.Entry(bytes: response.body, etag: response.headers["etag"])
        }
        endpoint.headers["If-None-Match"] = cached?.etag
        endpoint.expectedStatuses = [304]
        endpoint.replyLimit = Limits.pictureBytes
        endpoint.timeout = .withoutProgress(HTTPRequest.defaultTimeout)
        let entry = try await api.send(endpoint, to: .read(.picture(item.id)))
        if entry != cached { await cache.store(entry, for: key(for: item)) }
        return entry.bytes
    }
}
