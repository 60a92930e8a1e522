public import Foundation

/// The body of a request. A file is referenced by its path and is not loaded, so a body of any size can be streamed and
/// sent again. The body may contain a password, so printing or dumping it shows only its content type.
public struct HTTPBody: Sendable, CustomStringConvertible, CustomReflectable {
    /// One part of a body: bytes in memory, or the first `size` bytes of a file.
    public enum Segment: Sendable {
        case bytes(Data)
        case file(path: String, size: Int)
    }

    public let contentType: String
    /// The segments are sent one after another, with no separator.
    public let segments: [Segment]

    /// No file is opened until the body is read.
    public init(contentType: String, segments: [Segment]) {
        self.contentType = contentType
        self.segments = segments
    }

    /// A JSON object on one line, with its keys sorted.
    public static func json(_ object: [String: JSONValue]) -> HTTPBody {
        HTTPBody(contentType: "application/json", segments: [.bytes(Data(JSONValue.object(object).text.utf8))])
    }

    /// A URL-encoded form, with its fields sorted by name.
    public static func form(_ fields: [String: String]) -> HTTPBody {
        let text = fields.sorted(by: <).map { $0.percentEncoded + "=" + $1.percentEncoded }.joined(separator: "&")
        return HTTPBody(contentType: "application/x-www-form-urlencoded", segments: [.bytes(Data(text.utf8))])
    }

    /// A multipart form (RFC 7578) with text fields and one file.
    public static func multipart(
        _ fields: [String: String], fileField: String, fileName: String, mediaType: String, path: String, size: Int
    ) -> HTTPBody {
        let boundary = "strata-" + UUID().uuidString
        func heading(_ name: String) -> String {
            // Keep `@` unescaped. Servers do not decode field names, and PocketBase has a name that begins with `@`.
            let escaped = name.percentEncoded.replacing("%40", with: "@")
            return "--\(boundary)\r\nContent-Disposition: form-data; name=\"\(escaped)\""
        }
        let head =
            fields.sorted { $0.key < $1.key }.map { "\(heading($0))\r\n\r\n\($1)\r\n" }.joined()
            + "\(heading(fileField)); filename=\"\(fileName.percentEncoded)\"\r\nContent-Type: \(mediaType)\r\n\r\n"
        return HTTPBody(
            contentType: "multipart/form-data; boundary=\(boundary)",
            segments: [
                .bytes(Data(head.utf8)), .file(path: path, size: size), .bytes(Data("\r\n--\(boundary)--\r\n".utf8)),
            ])
    }

    /// The total size in bytes. A file counts with the size in its segment, not with its current size on disk.
    public var size: Int { segments.reduce(0) { $0 + $1.size } }
    public var description: String { "<\(contentType)>" }
    /// The mirror has no children, so that `dump` does not show the content.
    public var customMirror: Mirror { Mirror(self, children: []) }

    /// Reads a body from start to end in chunks. Create a new reader to send the body again.
    public struct Reader {
        private var segments: ArraySlice<Segment>
        private var offset = 0
        private var file: OpenFile?

        public init(_ body: HTTPBody) { segments = body.segments[...] }

        /// Copies the next chunk into `buffer`, and returns the number of bytes copied. Returns 0 at the end.
        public mutating func read(into buffer: UnsafeMutableRawBufferPointer) throws(StorageError) -> Int {
            while let segment = segments.first, offset == segment.size {
                segments.removeFirst()
                offset = 0
                file = nil
            }
            guard let segment = segments.first else { return 0 }
            var count = min(buffer.count, segment.size - offset)
            switch segment {
            case .bytes(let data):
                data.dropFirst(offset).copyBytes(to: buffer, count: count)
            case .file(let path, _):
                if file == nil { file = try OpenFile(reading: path) }
                count = try file?.read(into: UnsafeMutableRawBufferPointer(rebasing: buffer[..<count])) ?? 0
                guard count > 0 else {
                    throw StorageError(.other, path: path, cause: "the file shrank while it was sent")
                }
            }
            offset += count
            return count
        }
    }
}

extension HTTPBody.Segment {
    var size: Int {
        switch self {
        case .bytes(let data): data.count
        case .file(_, let size): size
        }
    }
}
