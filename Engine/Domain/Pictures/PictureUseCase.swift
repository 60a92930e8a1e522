public import Foundation

/// A file that is about to be uploaded, with just enough of its content to validate it.
public struct PictureFile: Equatable, Sendable {
    /// The largest upload in bytes, which is 20 MiB.
    public static let sizeLimit = 20 << 20

    /// The file's path on this machine.
    public let path: String
    /// The size of the whole file, in bytes.
    public let size: Int
    /// Up to 12 bytes from the start of the file, which is enough for `mediaType`.
    public let firstBytes: [UInt8]

    /// Does not read or check the file.
    public init(path: String, size: Int, firstBytes: [UInt8]) {
        self.path = path
        self.size = size
        self.firstBytes = firstBytes
    }

    /// The media type, detected from the content and not from the file name. Nil unless it is PNG, JPEG, GIF or WebP.
    public var mediaType: String? {
        if firstBytes.starts(with: [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]) { return "image/png" }
        if firstBytes.starts(with: [0xFF, 0xD8, 0xFF]) { return "image/jpeg" }
        if firstBytes.starts(with: "GIF87a".utf8) || firstBytes.starts(with: "GIF89a".utf8) { return "image/gif" }
        if firstBytes.starts(with: "RIFF".utf8), firstBytes.dropFirst(8).starts(with: "WEBP".utf8) {
            return "image/webp"
        }
        return nil
    }
}

/// Items' pictures: on the server, in the cache and in the user's files.
public protocol PictureRepository: Sendable {
    /// - Returns: The file's size and first bytes.
    /// - Throws: `notFound`, `storage`, or `invalidInput` if the path is not a regular file.
    func inspect(fileAt path: String) throws(AppError) -> PictureFile
    /// Sends a picture together with the fields that `edit` changes, if any.
    /// - Returns: The item as it was saved.
    /// - Throws: `invalidInput`, `conflict`, `outcomeUnknown` or an outage.
    func upload(_ file: PictureFile, with edit: Write) async throws(AppError) -> AnyRecord
    /// - Returns: The picture from the server or, where the offline mode allows, from the cache.
    /// - Throws: `notFound` or an outage.
    func picture(of item: AnyRecord) async throws(AppError) -> Data
    /// - Returns: The picture if it is in the cache. No request is made.
    func cachedPicture(of item: AnyRecord) async -> Data?
    /// - Throws: `storage`.
    func write(_ picture: Data, to path: String) throws(AppError)
    /// - Returns: Whether a file is there, and is not empty.
    func hasContent(at path: String) -> Bool
}

/// Uploads, shows and saves pictures. An upload is never queued in the outbox.
public protocol PictureUseCase: Sendable {
    /// - Parameters:
    ///   - shown: The item as the user last saw it, or nil if the user has not seen it.
    ///   - input: Text fields to change together with the picture.
    /// - Returns: The item as it was saved.
    /// - Throws: `invalidInput` before anything is sent, `notFound`, `conflict`, `outcomeUnknown` or an outage.
    func upload(fileAt path: String, to id: String, shown: AnyRecord?, _ input: RecordInput) async throws(AppError)
        -> AnyRecord
    /// - Returns: The picture. For an item from the stored copy, only the cache is asked.
    /// - Throws: `notFound` or an outage.
    func picture(of item: Snapshot<AnyRecord>) async throws(AppError) -> Data
    /// - Returns: Whether saving to `path` would replace something.
    func wouldReplace(_ path: String) -> Bool
    /// - Returns: The picture's size and type.
    /// - Throws: `notFound`, `storage` or an outage.
    func save(pictureOf id: String, to path: String) async throws(AppError) -> PictureFile
}

/// Refuses a bad file before any of it is sent.
public struct DefaultPictureUseCase: PictureUseCase {
    private let pictures: any PictureRepository
    private let items: any RecordRepository

    /// `items` loads the record that a picture belongs to, and caches the record that an upload returns.
    public init(pictures: any PictureRepository, items: any RecordRepository) {
        self.pictures = pictures
        self.items = items
    }

    /// Throws `EngineError.waitsFor` if the item has an unsent write, and `EngineError.pictureMayHaveChanged` if its
    /// picture may have changed since `shown`.
    public func upload(fileAt path: String, to id: String, shown: AnyRecord?, _ input: RecordInput)
        async throws(AppError)
        -> AnyRecord
    {
        let file = try pictures.inspect(fileAt: path)
        try validate { form in
            form.id(id)
            form.require(file.size <= PictureFile.sizeLimit, "file", else: .tooLarge(bytes: PictureFile.sizeLimit))
            form.require(file.mediaType != nil, "file", else: .input(.notAPicture))
            form.add(items.schema.errors(inEdit: input))
        }
        try items.requireNoInterruptedJob()
        let current = try await items.baseForWrite(to: id)
        guard !current.isPending else { throw .engine(.waitsFor(title: current.title, entry: nil)) }
        let edit = Write.edit(current, to: items.schema.apply(input, to: current.fields).values)
        // The fields that are sent with a picture are an edit, so they must not overwrite a change that the user has
        // not seen.
        if let shown = shown, edit.writtenFields.contains(where: { shown.fields[$0] != current.fields[$0] }) {
            throw Write.edit(shown, to: items.schema.apply(input, to: shown.fields).values).conflict(with: current)
        }
        // Some servers reuse the old URL for a new picture, so any change to the record may have been a new picture.
        if let shown, current.imageURL != nil, current.version != shown.version {
            throw .engine(.pictureMayHaveChanged(title: current.title))
        }
        let saved = try await pictures.upload(file, with: edit)
        items.cache(saved)
        let ignored = edit.ignoredFields(in: saved).map { field, sent in
            var error = FieldError(field.name, .notKept(sent))
            error.record = current.title
            return error
        }
        guard ignored.isEmpty else { throw .partlySaved(ignored) }
        return saved
    }

    /// Throws `EngineError.notStored` for an item from the stored copy whose picture is not in the cache.
    public func picture(of item: Snapshot<AnyRecord>) async throws(AppError) -> Data {
        if item.isStale {
            guard let kept = await pictures.cachedPicture(of: item.value) else { throw .engine(.notStored) }
            return kept
        }
        return try await pictures.picture(of: item.value)
    }

    /// An empty file counts as nothing to replace.
    public func wouldReplace(_ path: String) -> Bool { pictures.hasContent(at: path) }

    /// Replaces any file at `path`, so ask `wouldReplace` first.
    public func save(pictureOf id: String, to path: String) async throws(AppError) -> PictureFile {
        try validate { $0.id(id) }
        let bytes = try await pictures.picture(of: try await items.baseForWrite(to: id))
        try pictures.write(bytes, to: path)
        return PictureFile(path: path, size: bytes.count, firstBytes: Array(bytes.prefix(12)))
    }
}
