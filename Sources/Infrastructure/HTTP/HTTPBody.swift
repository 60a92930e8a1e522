public import Foundation

/// What a request sends. A file is named and not loaded, so a body of any size streams, and can be sent again.
/// It may hold a password, so printing or dumping it shows only its type.
public struct HTTPBody: Sendable, CustomStringConvertible, CustomReflectable {
    /// A piece of a body: bytes in memory, or the first `size` bytes of a file.
    public enum Segment: Sendable {
        case bytes(Data)
        case file(path: String, size: Int)
    }

    /// Sent as the `Content-Type` header.
    public let contentType: String
    /// Sent in order, with nothing between them.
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

    /// An RFC 7578 form with text fields and one file.
    public static func multipart(
        _ fields: [String: String], fileField: String, fileName: String, mediaType: String, path: String, size: Int
    ) -> HTTPBody {
        let boundary = "strata-" + UUID().uuidString
        func heading(_ name: String) -> String {
            // Servers do not unescape a name, and PocketBase has one that begins with @.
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

    /// In bytes, with each file at the size that its segment states.
    public var size: Int { segments.reduce(0) { $0 + $1.size } }
    /// Only the content type, in angle brackets.
    public var description: String { "<\(contentType)>" }
    /// Has no children, so that `dump` shows no content.
    public var customMirror: Mirror { Mirror(self, children: []) }

    /// Reads a body from start to end, a piece at a time.
    public struct Reader {
        private var segments: ArraySlice<Segment>
        private var offset = 0
        private var file: OpenFile?

        /// Begins at the first byte. Make a new one to send the body again.
        public init(_ body: HTTPBody) { segments = body.segments[...] }

        /// Fills as much of `buffer` as the next piece does. Zero means the end.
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
