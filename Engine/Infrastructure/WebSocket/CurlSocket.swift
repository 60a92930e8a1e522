#if os(Linux) || os(macOS)
    import StrataInfrastructure
    import StrataCCurl

    /// A raw connection that libcurl opens, using libcurl's TLS, certificate checks and proxy support. Debian's libcurl
    /// has no WebSocket support, so WebSockets are built on this class. Only one thread may use it, but any thread may
    /// call `wake`.
    final class CurlSocket: @unchecked Sendable {
        private let multi = curl_multi_init()
        private let handle: CurlHandle

        init(for request: HTTPRequest) {
            handle = CurlHandle(for: request)
            curl_set_number(handle.easy, CURLOPT_CONNECT_ONLY, 1)
            curl_set_number(handle.easy, CURLOPT_TIMEOUT_MS, request.timeout.duration.milliseconds)
            curl_set_number(handle.easy, CURLOPT_HTTPPROXYTUNNEL, 1)
            // With ALPN the server could choose HTTP/2, which has no Upgrade.
            curl_set_number(handle.easy, CURLOPT_SSL_ENABLE_ALPN, 0)
            curl_multi_add_handle(multi, handle.easy)
        }

        deinit {
            curl_multi_remove_handle(multi, handle.easy)
            curl_multi_cleanup(multi)
        }

        func connect(unless isCancelled: () -> Bool) throws(NetworkError) {
            while !isCancelled() {
                var count: Int32 = 0
                curl_multi_perform(multi, &count)
                if let code = curl_multi_info_read(multi, &count)?.pointee.data.result {
                    guard code == CURLE_OK else { throw handle.error(for: code, mayHaveBeenSaved: false) }
                    return
                }
                curl_multi_poll(multi, nil, 0, 1_000, nil)
            }
            throw NetworkError(.transport(.cancelled))
        }

        /// Returns the number of bytes sent, or nil if the socket would block.
        func send(_ bytes: UnsafeRawBufferPointer) throws(NetworkError) -> Int? {
            var count = 0
            return try moved(curl_easy_send(handle.easy, bytes.baseAddress, bytes.count, &count), count)
        }

        /// Returns the number of bytes received, or nil if none are available yet.
        func receive(into buffer: UnsafeMutableRawBufferPointer) throws(NetworkError) -> Int? {
            var count = 0
            return try moved(curl_easy_recv(handle.easy, buffer.baseAddress, buffer.count, &count), count)
        }

        func wait(toWrite: Bool, until deadline: ContinuousClock.Instant) {
            let events = Int16(CURL_WAIT_POLLIN | (toWrite ? CURL_WAIT_POLLOUT : 0))
            var socket = curl_waitfd(fd: curl_get_socket(handle.easy), events: events, revents: 0)
            curl_multi_poll(multi, &socket, 1, Int32(clamping: max(0, (deadline - .now).milliseconds)), nil)
        }

        func wake() { curl_multi_wakeup(multi) }

        private func moved(_ code: CURLcode, _ count: Int) throws(NetworkError) -> Int? {
            if code == CURLE_AGAIN { return nil }
            guard code == CURLE_OK, count > 0 else { throw NetworkError(.transport(.connectionLost)) }
            return count
        }
    }
#endif
