#if os(Linux) || os(macOS)
    import StrataInfrastructure
    import Foundation

    /// The opening handshake of a WebSocket (RFC 6455, section 4).
    struct WebSocketHandshake {
        private static let headLimit = 1 << 16
        let key: String
        private var head: [UInt8] = []

        init(key: String = Data(Digest.randomBytes(16)).base64EncodedString()) { self.key = key }

        func opening(for request: HTTPRequest) throws(NetworkError) -> [UInt8] {
            let lines =
                [
                    "GET \(request.address.target) HTTP/1.1", "Host: \(request.address.origin.authority)",
                    "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13",
                    "Sec-WebSocket-Key: \(key)",
                ] + (try request.wireHeaders()).map { "\($0.name): \($0.value)" }
            return Array((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8)
        }

        /// Takes the reply one byte at a time, so that no WebSocket frame after it is consumed. Returns the response
        /// once it is complete.
        mutating func take(_ byte: UInt8) throws(NetworkError) -> HTTPResponse? {
            head.append(byte)
            guard head.count <= Self.headLimit, head.prefix(5).elementsEqual("HTTP/".utf8.prefix(head.count)) else {
                throw NetworkError(.invalidResponse, cause: "the handshake's reply is not HTTP")
            }
            guard head.suffix(4).elementsEqual("\r\n\r\n".utf8) else { return nil }
            var response = HTTPResponse(0)
            for line in head.split(separator: 0x0A) { response.addHeadLine(String(decoding: line, as: UTF8.self)) }
            if response.status.code >= 300 { return response }
            if response.status.category == .informational, response.status != 101 {
                // Skip an informational response, such as 103 Early Hints. The real reply follows.
                head = []
                return nil
            }

            let digest = Digest.sha1(Array((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").utf8))
            func header(_ name: String, lists word: Substring) -> Bool {
                response.headers[name, default: ""].lowercased().split { $0 == "," || $0 == " " }.contains(word)
            }
            guard response.status == 101, header("upgrade", lists: "websocket"), header("connection", lists: "upgrade"),
                response.headers["sec-websocket-accept"] == Data(digest).base64EncodedString(),
                response.headers["sec-websocket-extensions"] == nil, response.headers["sec-websocket-protocol"] == nil
            else { throw NetworkError(.invalidResponse, cause: "the server did not accept the WebSocket") }
            return response
        }
    }
#endif
