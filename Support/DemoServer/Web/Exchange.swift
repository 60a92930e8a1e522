import Foundation
import StrataCCivetweb
import StrataInfrastructure

/// One request, and the connection on which to answer it. Use an exchange only on that connection's thread.
struct Exchange {
    private(set) var method: String
    /// The segments of the path. Each is percent-decoded separately, so that an encoded slash stays inside its segment.
    private(set) var path: [String]
    let query: [String: String]
    /// Set when this exchange represents one request inside a batch.
    private(set) var inBatch: Batch.Request?
    private let connection: OpaquePointer?
    private let info: UnsafePointer<mg_request_info>

    init(_ connection: OpaquePointer?) {
        self.connection = connection
        info = mg_get_request_info(connection)
        method = String(cString: info.pointee.request_method)
        let target = info.pointee.local_uri_raw.map { String(cString: $0) } ?? ""
        path = Self.segments(of: target)
        let parameters = info.pointee.query_string.map { String(cString: $0) }?.replacing("+", with: " ") ?? ""
        query = parameters.split(separator: "&").reduce(into: [:]) { query, parameter in
            let name = parameter.prefix { $0 != "=" }
            query[Self.unescaped(name)] = Self.unescaped(parameter.dropFirst(name.count + 1))
        }
    }

    func part(_ request: Batch.Request) -> Exchange {
        var part = self
        part.method = request.method
        part.path = Self.segments(of: request.path)
        part.inBatch = request
        return part
    }

    private static func segments(of target: String) -> [String] {
        target.utf8.dropFirst().split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).map {
            unescaped(Substring($0))
        }
    }

    private static func unescaped(_ text: Substring) -> String {
        var bytes = [UInt8](repeating: 0, count: text.utf8.count + 1)
        let length = mg_url_decode(String(text), Int32(text.utf8.count), &bytes, Int32(bytes.count), 0)
        return String(decoding: bytes.prefix(max(0, Int(length))), as: UTF8.self)
    }

    var socket: Socket { Socket(connection) }
    var announcedSize: Int { Int(info.pointee.content_length) }

    func header(_ name: String) -> String? {
        guard let inBatch else { return mg_get_header(connection, name).map { String(cString: $0) } }
        return inBatch.headers?[name] ?? inBatch.headers?.first { $0.key.lowercased() == name.lowercased() }?.value
    }

    func body(limit: Int) throws(Problem) -> [UInt8] {
        sendContinue()
        var body: [UInt8] = []
        var piece = [UInt8](repeating: 0, count: 8_192)
        while case let count = mg_read(connection, &piece, piece.count), count > 0 {
            body += piece[..<Int(count)]
            guard body.count <= limit else { throw Problem(413) }
        }
        return body
    }

    /// Reads a multipart form, and returns its parts by name.
    func parts(limit: Int) throws(Problem) -> [String: [UInt8]] {
        guard announcedSize <= limit else { throw Problem(413) }
        guard header("Content-Type")?.lowercased().hasPrefix("multipart/form-data") == true else { throw Problem(415) }
        sendContinue()
        let form = Parts(room: limit)
        var handler = mg_form_data_handler()
        handler.user_data = Unmanaged.passUnretained(form).toOpaque()
        handler.field_found = { name, _, _, _, context in
            if let name { Parts.from(context)?.begin(String(cString: name)) }
            return Int32(MG_FORM_FIELD_STORAGE_GET)
        }
        handler.field_get = { _, bytes, count, context in
            let fits = Parts.from(context)?.append(UnsafeRawBufferPointer(start: bytes, count: count)) == true
            return Int32(fits ? MG_FORM_FIELD_HANDLE_GET : MG_FORM_FIELD_HANDLE_ABORT)
        }
        let count = mg_handle_form_request(connection, &handler)
        guard form.room >= 0 else { throw Problem(413) }
        guard count >= 0 else { throw Problem(400, "The form cannot be read.") }
        return form.values
    }

    /// Sends a response in one write. If `cutShort` is true, sends only half of the body and closes the connection.
    func send(_ reply: Reply, cutShort: Bool = false) {
        var head = "HTTP/1.1 \(reply.status.code) \(reply.status.name ?? "Unregistered")\r\n"
        for (name, value) in reply.headers { head += "\(name): \(value)\r\n" }
        let hasBody = reply.status != 204 && reply.status != 304 && reply.status.category != .informational
        if hasBody { head += "Content-Length: \(reply.body.count)\r\n" }
        var bytes = Array((head + "\r\n").utf8)
        if hasBody, method != "HEAD" { bytes += reply.body }
        if cutShort { bytes.removeLast(max(4, reply.body.count / 2)) }
        mg_write(connection, bytes, bytes.count)
        if cutShort || reply.status.category == .informational { hangUp() }
    }

    func hangUp() { mg_disable_connection_keep_alive(connection) }

    /// Waits until the client disconnects, or for at most `seconds`. civetweb does not expose the connection's socket,
    /// so this method finds the socket by the client's port.
    func waitForClientToLeave(seconds: Double) {
        let descriptor = (0..<Int32(4_096)).first { descriptor in
            var peer = sockaddr()
            var size = socklen_t(MemoryLayout<sockaddr>.size)
            return getpeername(descriptor, &peer, &size) == 0 && peer.sa_family == AF_INET
                && unsafeBitCast(peer, to: sockaddr_in.self).sin_port == UInt16(info.pointee.remote_port).bigEndian
        }
        var watched = pollfd(fd: descriptor ?? -1, events: peer_has_left, revents: 0)
        poll(&watched, 1, Int32(seconds * 1_000))
    }

    /// Answers `Expect: 100-continue`, because civetweb does not.
    private func sendContinue() {
        let line = "HTTP/1.1 100 Continue\r\n\r\n"
        if header("Expect")?.lowercased() == "100-continue" { mg_write(connection, line, line.utf8.count) }
    }
}

private final class Parts {
    private(set) var values: [String: [UInt8]] = [:]
    private(set) var room: Int
    private var current = ""

    init(room: Int) { self.room = room }

    static func from(_ context: UnsafeMutableRawPointer?) -> Parts? {
        context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    func begin(_ name: String) {
        current = name
        values[name] = []
    }

    func append(_ bytes: UnsafeRawBufferPointer) -> Bool {
        room -= bytes.count
        values[current]?.append(contentsOf: bytes)
        return room >= 0
    }
}
