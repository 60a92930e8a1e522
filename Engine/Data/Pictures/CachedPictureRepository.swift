package import EngineDomain
package import EngineEndpoints
package import EngineInfrastructure
package import Foundation
package import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure

/// A backend that keeps a picture for each record.
package protocol PictureEndpoints: Backend {
    /// Sends the picture with the fields that `edit` changes.
    func upload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord>
    /// The same upload in a form that cannot overwrite another user's edit. If the server forbids that form, the plain
    /// upload is sent. The default is nil.
    func atomicUpload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<AnyRecord>?
    /// Where to download a record's `imageURL` from. By default it is treated as a link.
    func location(ofPicture imageURL: String) -> Location
    /// The request for a short-lived `token`, for a server that requires one in a picture's URL. The default is nil.
    var pictureToken: Endpoint<Secret>? { get }
}

extension PictureFile {
    /// A form with these text fields and the picture.
    func form(_ fields: [String: String], fileField: String = "image") -> HTTPBody {
        let mediaType = mediaType ?? "application/octet-stream"
        // Some servers check a file's type by its extension, so the extension is derived from the content.
        return .multipart(
            fields, fileField: fileField, fileName: "picture." + mediaType.trimmingPrefix("image/"),
            mediaType: mediaType, path: path, size: size)
    }

    func form(with edit: Write) -> HTTPBody {
        form(Dictionary(uniqueKeysWithValues: edit.writtenFields.map { ($0.name, edit.mine?.text(of: $0) ?? "") }))
    }
}

extension PictureEndpoints {
    package func atomicUpload(_ file: PictureFile, with edit: Write, in collection: RemoteCollection) -> Endpoint<
        AnyRecord
    >? { nil }
    package func location(ofPicture imageURL: String) -> Location { .link(imageURL) }
    package var pictureToken: Endpoint<Secret>? { nil }
}

/// Loads pictures through a cache, which is revalidated by `ETag`. Concurrent requests for a picture share one
/// download.
package struct CachedPictureRepository: PictureRepository {
    let downloads = SharedWork<String, Result<Data, AppError>>()
    private let collection: RemoteCollection
    private let api: APIClient
    private let cache: ByteCache
    private let mode: OfflineMode

    package init(_ collection: RemoteCollection, api: APIClient, cache: ByteCache, mode: OfflineMode) {
        self.collection = collection
        self.api = api
        self.cache = cache
        self.mode = mode
    }

    package func inspect(fileAt path: String) throws(AppError) -> PictureFile {
        let file = try storing { () throws(StorageError) in try OpenFile(reading: path) }
        // A folder or a pipe has no size, and cannot be read a second time if the upload is retried.
        guard let size = file.size else { throw .invalid("file", .input(.notAPicture)) }
        return PictureFile(
            path: path, size: size, firstBytes: try storing { () throws(StorageError) in try file.readAll(upTo: 12) })
    }

    package func upload(_ file: PictureFile, with edit: Write) async throws(AppError) -> AnyRecord {
        guard let endpoints = api.backend as? any PictureEndpoints else { throw .unsupported(.named("pictures")) }
        func send(_ endpoint: Endpoint<AnyRecord>) async throws(AppError) -> AnyRecord {
            var endpoint = endpoint
            endpoint.timeout = .withoutProgress(HTTPRequest.defaultTimeout)
            return try await api.send(endpoint, to: .write(.record(collection.schema.name.singular, id: edit.base.id)))
        }
        if let atomic = endpoints.atomicUpload(file, with: edit, in: collection) {
            do { return try await send(atomic) } catch { if error != .forbidden { throw error } }
        }
        return try await send(endpoints.upload(file, with: edit, in: collection))
    }

    package func cachedPicture(of item: AnyRecord) async -> Data? {
        await cache.entry(for: key(for: item))?.bytes
    }

    package func picture(of item: AnyRecord) async throws(AppError) -> Data {
        guard let link = item.imageURL else { throw .engine(.noPicture) }
        let result = await downloads.value(for: link) {
            await capture { () async throws(AppError) in try await download(link, of: item) }
        }
        do { return try (result ?? .failure(.cancelled)).get() } catch {
            guard mode != .never, error.isOutage else { throw error }
            if let cached = await cachedPicture(of: item) { return cached }
            if mode == .always { throw .engine(.notStored) }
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

    /// The cache key. A URL's query may contain a signature that differs on each read, so the record's id replaces the
    /// query.
    private func key(for item: AnyRecord) -> String {
        let location = item.imageLocation ?? ""
        return location == item.imageURL ? location : "\(location) \(item.id)"
    }

    private func download(_ link: String, of item: AnyRecord) async throws(AppError) -> Data {
        let cached = await cache.entry(for: key(for: item))
        let endpoints = api.backend as? any PictureEndpoints
        let location = endpoints?.location(ofPicture: link) ?? .link(link)
        var endpoint = Endpoint<ByteCache.Entry>(.get, location, headers: ["Accept": "image/*, */*;q=0.5"]) {
            response throws(NetworkError) in
            if response.status == 304, let cached { return cached }
            if response.body.isEmpty { throw NetworkError(.emptyBody) }
            if response.headers["content-type"]?.hasPrefix("text/html") == true { throw NetworkError(.decoding(.html)) }
            return ByteCache.Entry(bytes: response.body, etag: response.headers["etag"])
        }
        if let token = endpoints?.pictureToken {
            endpoint.query = [("token", try await api.send(token, to: .read()).revealed)]
            endpoint.hasSecretQuery = true
        }
        endpoint.headers["If-None-Match"] = cached?.etag
        endpoint.expectedStatuses = [304]
        endpoint.replyLimit = PictureFile.sizeLimit
        endpoint.timeout = .withoutProgress(HTTPRequest.defaultTimeout)
        let result = await capture { [endpoint] () async throws(AppError) in try await api.send(endpoint, to: .read()) }
        if case .failure(.notFound) = result {
            Trail.record(.data, saw: "the picture's address", made: "AppError.noPicture")
            throw .engine(.noPicture)
        }
        let entry = try result.get()
        if entry != cached { await cache.store(entry, for: key(for: item)) }
        return entry.bytes
    }
}
