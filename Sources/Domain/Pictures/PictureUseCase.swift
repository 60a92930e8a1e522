public import Foundation

/// A file that is about to be uploaded, as far as it has to be read to judge it.
public struct PictureFile: Equatable, Sendable {
    public let path: String
    public let size: Int
    public let firstBytes: [UInt8]

    public init(path: String, size: Int, firstBytes: [UInt8]) {
        self.path = path
        self.size = size
        self.firstBytes = firstBytes
    }

    /// The media type that the content shows, whatever the file is called.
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

/// Items' pictures, on the server, in the cache and in the user's files.
public protocol PictureRepository: Sendable {
    func inspect(fileAt path: String) throws(AppError) -> PictureFile
    /// `text` holds the name and the description, if they are to change with the picture.
    /// With a `version`, a server that can do so refuses the upload unless the item still has it.
    func upload(_ file: PictureFile, to id: ItemID, version: Int?, text: ItemInput) async throws(AppError) -> Item
    func cachedPicture(of item: Item) async -> Data?
    func picture(of item: Item) async throws(AppError) -> Data
    func write(_ picture: Data, to path: String) throws(AppError)
    func hasContent(at path: String) -> Bool
}

/// Uploads, shows and saves pictures.
public protocol PictureUseCase: Sendable {
    /// `shown` is the item as the user last saw it, if they have.
    func upload(fileAt path: String, to id: ItemID, shown: Item?, text: ItemInput) async throws(AppError) -> Item
    /// Whether saving to `path` would replace something.
    func wouldReplace(_ path: String) -> Bool
    func picture(of item: Item, _ policy: OfflinePolicy) async throws(AppError) -> Data
    /// Returns the number of bytes saved.
    func save(pictureOf id: ItemID, to path: String, _ policy: OfflinePolicy) async throws(AppError) -> Int
}

/// Refuses a bad file before any of it is sent. Uploads never queue.
public struct CheckedPictures: PictureUseCase {
    private let pictures: any PictureRepository
    private let catalogue: Catalogue

    public init(pictures: any PictureRepository, catalogue: Catalogue) {
        self.pictures = pictures
        self.catalogue = catalogue
    }

    public func wouldReplace(_ path: String) -> Bool { pictures.hasContent(at: path) }

    public func upload(fileAt path: String, to id: ItemID, shown: Item?, text: ItemInput) async throws(AppError) -> Item
    {
        do throws(AppError) {
            let file = try pictures.inspect(fileAt: path)
            try validate { form in
                form.id(id.description)
                form.require(file.size <= Limits.pictureBytes, .file, else: .tooLarge(bytes: Limits.pictureBytes))
                form.require(file.mediaType != nil, .file, else: .notAPicture)
                if let name = text[.name] { form.name(name.trimmed) }
                form.limit(text[.description] ?? "", ItemField.description.field, to: Limits.description)
            }
            let id = try catalogue.store.currentID(for: id)
            if let unsent = try catalogue.store.entries(for: id).first {
                throw .conflict(.heldUp(byEntry: unsent.number))
            }
            var version: Int?
            if let shown, !text.isEmpty { version = try await versionThatAllows(text, over: shown, id: id) }
            let item = try await pictures.upload(file, to: id, version: version, text: text)
            // The server has the picture. If the copy cannot take the item now, the next sync brings it.
            _ = catalogue.remember([item])
            return item
        } catch { throw error.noted() }
    }

    /// Text that goes with a picture is an edit, and may not overwrite what the user has not seen.
    private func versionThatAllows(_ text: ItemInput, over shown: Item, id: ItemID) async throws(AppError) -> Int {
        let theirs = try await catalogue.freshItem(id).value
        var form = Validation()
        let mine = form.item(text, over: shown.fields)
        let clashes = text.keys.contains { theirs.fields[$0] != shown.fields[$0] && theirs.fields[$0] != mine[$0] }
        guard !clashes else { throw .conflict(.overtaken(.edit(shown, to: mine), theirs: theirs)) }
        return theirs.version
    }

    public func picture(of item: Item, _ policy: OfflinePolicy) async throws(AppError) -> Data {
        do throws(AppError) {
            guard item.imageURL != nil else { throw .notFound(.picture(item.id)) }
            guard policy == .always else { return try await pictures.picture(of: item) }
            guard let cached = await pictures.cachedPicture(of: item) else { throw .networkUnavailable(.notStored) }
            return cached
        } catch {
            if policy == .whenUnreachable, error.isOutage, let cached = await pictures.cachedPicture(of: item) {
                return cached
            }
            throw error.noted()
        }
    }

    public func save(pictureOf id: ItemID, to path: String, _ policy: OfflinePolicy) async throws(AppError) -> Int {
        let item = try await OutboxedItemEdits(catalogue: catalogue).base(for: id, shown: nil, policy)
        let bytes = try await picture(of: item, policy)
        do { try pictures.write(bytes, to: path) } catch { throw error.noted() }
        return bytes.count
    }
}
