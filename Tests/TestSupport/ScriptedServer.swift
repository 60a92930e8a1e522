import Foundation

/// A loopback server that answers each request with whatever bytes a test likes.
final class ScriptedServer: Sendable {
    struct Request: Sendable {
        let head: String
        let body: Data
        let connection: Int

        var line: String { String(head.prefix { !$0.isNewline }) }
        var method: String { String(line.prefix { $0 != " " }) }
        var path: String { String(line.split(separator: " ")[1]) }

        subscript(header: String) -> String? {
            head.split(whereSeparator: \.isNewline).first { $0.lowercased().hasPrefix(header.lowercased() + ":") }
                .map { $0.dropFirst(header.count + 1).trimmingCharacters(in: .whitespaces) }
        }
    }

    enum Answer {
        case bytes(Data)
        case bytesThenClose(Data)
        /// The head, and then the piece for ever.
        case endless(head: String, piece: Data)
        case silence

        static let close = Answer.bytesThenClose(Data())

        static func http(_ status: Int, _ body: some Sequence<UInt8>, headers: [String: String] = [:]) -> Answer {
            let body = Data(body)
            let lines = ["HTTP/1.1 \(status) X", "Content-Length: \(body.count)"] + headers.map { "\($0): \($1)" }
            return .bytes(Data((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8) + body)
        }

        static func http(_ status: Int, _ body: String = "", headers: [String: String] = [:]) -> Answer {
            http(status, body.utf8, headers: headers)
        }
    }

    let port: Int
    private let listener: Int32
    private let log = Shared<[Request]>([])
    private let open = Shared(0)
    private let isListening = Shared<Void?>(())

    var url: String { "http://127.0.0.1:\(port)" }
    var requests: [Request] { log.value }
    var openConnections: Int { open.value }

    init(_ answer: @escaping @Sendable (Request) -> Answer) {
        (listener, port) = Self.bound()
        listen(listener, 4_096)
        Thread.detachNewThread { [listener, log, open, isListening] in
            var count = 0
            while case let client = accept(listener, nil, nil), client >= 0 || errno == EINTR || errno == ECONNABORTED {
                guard client >= 0 else { continue }
                guard isListening.value != nil else {
                    close(client)
                    break
                }
                _ = fcntl(client, F_SETFD, FD_CLOEXEC)
                count += 1
                open.update { $0 += 1 }
                Thread.detachNewThread { [count] in
                    Self.serve(client, number: count, log, answer)
                    close(client)
                    open.update { $0 -= 1 }
                }
            }
            close(listener)
        }
    }

    deinit { stopListening() }

    func stopListening() {
        guard isListening.update({ $0.take() }) != nil else { return }
        // Only Linux ends a waiting `accept` by that. Elsewhere a last connection wakes it.
        if shutdown(listener, Int32(SHUT_RDWR)) != 0 { close(Self.connection(to: port)) }
    }

    /// A loopback port that was just free.
    static func freePort() -> Int {
        let (socket, port) = bound()
        close(socket)
        return port
    }

    /// A port that this process holds and does not listen on, so that a connection to it is refused. On Darwin such a
    /// connection would hang, so there it is not held.
    static let refusingPort = TestPlatform.isLinux ? bound().port : freePort()

    static func connection(to port: Int) -> Int32 {
        let client = socket(AF_INET, TestPlatform.streamSocket, 0)
        var address = loopback(port: port)
        _ = connect(client, &address, socklen_t(MemoryLayout<sockaddr>.size))
        return client
    }

    private static func loopback(port: Int) -> sockaddr {
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = UInt16(port).bigEndian
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        return unsafeBitCast(address, to: sockaddr.self)
    }

    private static func bound() -> (socket: Int32, port: Int) {
        let listener = socket(AF_INET, TestPlatform.streamSocket, 0)
        var (address, size) = (loopback(port: 0), socklen_t(MemoryLayout<sockaddr>.size))
        _ = bind(listener, &address, size)
        getsockname(listener, &address, &size)
        return (listener, Int(unsafeBitCast(address, to: sockaddr_in.self).sin_port.bigEndian))
    }

    private static func serve(_ client: Int32, number: Int, _ log: Shared<[Request]>, _ answer: (Request) -> Answer) {
        var (pending, buffer) = (Data(), [UInt8](repeating: 0, count: 1 << 16))
        func fill() -> Bool {
            let count = read(client, &buffer, buffer.count)
            if count > 0 { pending += buffer[..<count] }
            return count > 0
        }
        func put(_ data: Data) -> Bool {
            data.withUnsafeBytes { send(client, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)) } == data.count
        }
        while true {
            guard let end = pending.range(of: Data("\r\n\r\n".utf8))?.upperBound else {
                // What does not begin like a request, such as a TLS hello, gets a plain refusal.
                if let first = pending.first, first < 0x20 { _ = put(Data("HTTP/1.1 400 X\r\n\r\n".utf8)) }
                if pending.first ?? 0x20 >= 0x20, fill() { continue } else { return }
            }
            let head = String(decoding: pending[..<end], as: UTF8.self)
            let size = Request(head: head, body: Data(), connection: number)["Content-Length"].flatMap { Int($0) } ?? 0
            while pending.count < end + size { guard fill() else { return } }
            let request = Request(head: head, body: Data(pending[end..<end + size]), connection: number)
            pending = Data(pending[(end + size)...])
            log.update { $0.append(request) }
            switch answer(request) {
            case .bytes(let data): _ = put(data)
            case .bytesThenClose(let data):
                _ = put(data)
                return
            case .endless(let head, let piece): if put(Data(head.utf8)) { while put(piece) {} }
            case .silence: while fill() {}
            }
        }
    }
}
