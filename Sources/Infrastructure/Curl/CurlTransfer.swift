#if os(Linux) || os(macOS)
    import StrataCCurl
    import Foundation

    /// One request while libcurl sends it and receives the response.
    ///
    /// The class is `@unchecked Sendable` because the caller only sets it up. After that, it is used only by the thread
    /// of `CurlLoop`, which also runs the C callbacks.
    final class CurlTransfer: @unchecked Sendable {
        private static let headLimit = 1 << 20
        private static let largeBody = 1 << 20
        let handle: CurlHandle
        var continuation: CheckedContinuation<Result<HTTPResponse, NetworkError>, Never>?
        /// When the request times out. With a `withoutProgress` timeout, the deadline is extended whenever bytes are
        /// sent or received.
        private(set) var deadline: ContinuousClock.Instant

        private let request: HTTPRequest
        private var response = HTTPResponse(0)
        private var reply: ReplyBuffer
        private var body: HTTPBody.Reader?
        private var sentBytes = 0
        private var headBytes = 0
        private var failure: NetworkError?

        init(_ request: HTTPRequest) throws(NetworkError) {
            self.request = request
            handle = CurlHandle(for: request)
            reply = ReplyBuffer(for: request)
            body = request.body.map(HTTPBody.Reader.init)
            deadline = .now + request.timeout.duration
            // `100-continue` lets the server reject a large body before it is sent. For a small body, an empty `Expect`
            // header turns that extra wait off.
            let expect = (request.body?.size ?? 0) > Self.largeBody ? "Expect: 100-continue" : "Expect:"
            handle.setHeaders(try request.wireHeaders().map { "\($0.name): \($0.value)" } + [expect])
            setMethod()
            setCallbacks()
            curl_set_text(handle.easy, CURLOPT_ACCEPT_ENCODING, "")
        }

        func finish(_ code: CURLcode) {
            if code != CURLE_OK {
                // A server that rejects a request may close the connection without reading the whole body. The status
                // that it sent is still valid.
                if response.status.code >= 300 { return end(with: .success(response)) }
                return end(with: .failure(failure ?? handle.error(for: code, mayHaveBeenSaved: mayHaveBeenSaved)))
            }
            do {
                response.body = try reply.finish(status: response.status)
                end(with: .success(response))
            } catch { end(with: .failure(error)) }
        }

        func abandon(_ why: NetworkError.TransportFailure) {
            end(with: .failure(NetworkError(.transport(why), mayHaveBeenSaved: mayHaveBeenSaved)))
        }

        /// The server cannot have acted on the request before the connection was made, or before any of the body was
        /// sent.
        private var mayHaveBeenSaved: Bool { handle.hasConnected && (sentBytes > 0 || (request.body?.size ?? 0) == 0) }

        private func end(with result: Result<HTTPResponse, NetworkError>) {
            reply = ReplyBuffer(for: request)
            continuation?.resume(returning: result)
            continuation = nil
        }

        /// Sets the HTTP method in a way that stops libcurl from repeating a write.
        ///
        /// When a reused connection turns out to be dead, libcurl silently sends the request again. It cannot do that
        /// if the body comes from a read callback and there is no seek callback. A write without a body uses a new
        /// connection instead.
        private func setMethod() {
            let size = request.body?.size ?? 0
            if request.body != nil || !request.method.isIdempotent {
                curl_set_number(handle.easy, CURLOPT_POST, 1)
                curl_set_number(handle.easy, CURLOPT_POSTFIELDSIZE, size)
            }
            if !request.method.isRead, size == 0 { curl_set_number(handle.easy, CURLOPT_FRESH_CONNECT, 1) }
            if request.method == .head { curl_set_number(handle.easy, CURLOPT_NOBODY, 1) }
            curl_set_text(handle.easy, CURLOPT_CUSTOMREQUEST, request.method.rawValue)
        }

        private func setCallbacks() {
            let context = Unmanaged.passUnretained(self).toOpaque()
            for option in [CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_READDATA] {
                curl_set_pointer(handle.easy, option, context)
            }
            curl_set_callback(handle.easy, CURLOPT_HEADERFUNCTION) { bytes, _, count, context in
                CurlTransfer.from(context)?.receiveHead(UnsafeRawBufferPointer(start: bytes, count: count)) ?? 0
            }
            curl_set_callback(handle.easy, CURLOPT_WRITEFUNCTION) { bytes, _, count, context in
                CurlTransfer.from(context)?.receiveBody(UnsafeRawBufferPointer(start: bytes, count: count)) ?? 0
            }
            curl_set_callback(handle.easy, CURLOPT_READFUNCTION) { bytes, _, count, context in
                CurlTransfer.from(context)?.sendBody(UnsafeMutableRawBufferPointer(start: bytes, count: count)) ?? 0
            }
        }

        private static func from(_ context: UnsafeMutableRawPointer?) -> CurlTransfer? {
            context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
        }

        private func receiveHead(_ line: UnsafeRawBufferPointer) -> Int {
            headBytes += line.count
            guard headBytes <= Self.headLimit else {
                failure = NetworkError(.invalidResponse, mayHaveBeenSaved: true, cause: "the headers do not end")
                return 0
            }
            response.addHeadLine(String(decoding: line, as: UTF8.self))
            reportProgress()
            return line.count
        }

        private func receiveBody(_ bytes: UnsafeRawBufferPointer) -> Int {
            let announced = response.headers["content-length"].flatMap { Int($0) }
            do {
                try reply.expect(announced ?? 0)
                try reply.append(bytes, status: response.status)
            } catch {
                failure = error
                return 0
            }
            if request.body == nil { request.onProgress?(reply.count, announced) }
            reportProgress()
            return bytes.count
        }

        private func sendBody(_ buffer: UnsafeMutableRawBufferPointer) -> Int {
            do {
                let count = try body?.read(into: buffer) ?? 0
                sentBytes += count
                request.onProgress?(sentBytes, request.body?.size)
                reportProgress()
                return count
            } catch {
                failure = NetworkError(.storage(error))
                return Int(CURL_READFUNC_ABORT)
            }
        }

        private func reportProgress() {
            if case .withoutProgress(let limit) = request.timeout { deadline = .now + limit }
        }
    }
#endif
