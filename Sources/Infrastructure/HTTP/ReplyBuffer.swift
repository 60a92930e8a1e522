public import Foundation

/// Collects a reply's body for a transport: in memory or in the request's file, and never past the limit.
public struct ReplyBuffer {
    private let limit: Int
    private let destination: String?
    private let onBody: (@Sendable (UnsafeRawBufferPointer) throws(NetworkError) -> Void)?
    private var file: ReplacingFile?
    private var memory = Data()
    /// The bytes taken so far, without those that went to the request's `onBody`.
    public private(set) var count = 0

    /// Takes the request's `replyLimit`, `destination` and `onBody`. No file is made yet.
    public init(for request: HTTPRequest) {
        limit = request.replyLimit
        destination = request.destination
        onBody = request.onBody
    }

    /// Takes the next piece. Only a 2xx goes to `onBody` or the file, and `onBody` has no limit.
    public mutating func append(_ bytes: UnsafeRawBufferPointer, status: HTTPStatus) throws(NetworkError) {
        if let onBody, status.category == .success { return try onBody(bytes) }
        count += bytes.count
        try expect(count)
        guard let destination, status.category == .success else { return memory.append(contentsOf: bytes) }
        do {
            if file == nil { file = try ReplacingFile(at: destination) }
            try file?.write(bytes)
        } catch { throw NetworkError(.storage(error), mayHaveBeenSaved: true) }
    }

    /// Refuses a body that is announced, or found, to be this large.
    public func expect(_ size: Int) throws(NetworkError) {
        if size > limit { throw NetworkError(.tooLarge(limit: limit), mayHaveBeenSaved: true) }
    }

    /// Puts the file in place, if there is one. Returns the body, which is empty if it went elsewhere.
    public mutating func finish(status: HTTPStatus) throws(NetworkError) -> Data {
        if count == 0 { try append(UnsafeRawBufferPointer(start: nil, count: 0), status: status) }
        do { try file?.commit() } catch { throw NetworkError(.storage(error), mayHaveBeenSaved: true) }
        return memory
    }
}
