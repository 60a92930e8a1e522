public import Foundation

/// Collects a response body for a transport, in memory or in the request's `destination` file, and enforces the
/// request's size limit.
public struct ReplyBuffer {
    private let limit: Int
    private let destination: String?
    private let onBody: (@Sendable (UnsafeRawBufferPointer) throws(NetworkError) -> Void)?
    private var file: ReplacingFile?
    private var memory = Data()
    /// The number of bytes received so far, not counting bytes that were passed to the request's `onBody`.
    public private(set) var count = 0

    /// The `destination` file is not created until the body arrives.
    public init(for request: HTTPRequest) {
        limit = request.replyLimit
        destination = request.destination
        onBody = request.onBody
    }

    /// Adds the next chunk. Only a 2xx body goes to `onBody` or to the file. The size limit does not apply to `onBody`.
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

    /// Throws `tooLarge` if `size` is over the limit. `size` is the `Content-Length` or the bytes received so far.
    public func expect(_ size: Int) throws(NetworkError) {
        if size > limit { throw NetworkError(.tooLarge(limit: limit), mayHaveBeenSaved: true) }
    }

    /// Moves the downloaded file, if any, to its destination. Returns the body, which is empty if it went to the file
    /// or to `onBody`.
    public mutating func finish(status: HTTPStatus) throws(NetworkError) -> Data {
        if count == 0 { try append(UnsafeRawBufferPointer(start: nil, count: 0), status: status) }
        do { try file?.commit() } catch { throw NetworkError(.storage(error), mayHaveBeenSaved: true) }
        return memory
    }
}
