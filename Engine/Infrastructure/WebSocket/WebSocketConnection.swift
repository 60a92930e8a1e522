#if os(Linux) || os(macOS)
    import StrataInfrastructure
    import StrataWebSocket
    import StrataCWslay

    /// Runs a `WebSocket` on its own thread, with wslay's framing over a `CurlSocket`. Other threads may only call
    /// `post` and read `incoming`.
    final class WebSocketConnection: @unchecked Sendable {
        struct Orders {
            var outgoing: [WebSocketMessage] = []
            var isClosing = false
        }

        let incoming: AsyncStream<Result<WebSocketMessage, NetworkError>>
        private let deliver: AsyncStream<Result<WebSocketMessage, NetworkError>>.Continuation
        private let orders = Guarded(Orders())
        private let request: HTTPRequest
        private let quiet: Duration
        private let socket: CurlSocket
        private var lastHeard = ContinuousClock.now
        private var failure: NetworkError?
        /// The payload of the server's close frame. Nil until that frame starts to arrive.
        private var closePayload: [UInt8]?

        /// The close codes 1012 to 1014 (such as a restart or an overload) are newer than wslay, which treats them as
        /// protocol errors.
        private var wasClosedWithNewerCode: Bool {
            guard let code = closePayload?.prefix(2).reduce(0, { $0 << 8 | Int($1) }) else { return false }
            return (1012...1014).contains(code)
        }

        init(_ request: HTTPRequest, quiet: Duration) {
            self.request = request
            self.quiet = quiet
            socket = CurlSocket(for: request)
            (incoming, deliver) = AsyncStream.makeStream()
        }

        func post(_ order: (inout Orders) -> Void) {
            orders.update(order)
            socket.wake()
        }

        func run(opened: (Result<HTTPResponse, NetworkError>) -> Void) {
            let result = Result(catching: shakeHands)
            opened(result)
            if case .success(let response) = result, response.status == 101 {
                do { try exchangeFrames() } catch { deliver.yield(.failure(error)) }
            }
            deliver.finish()
        }

        private func shakeHands() throws(NetworkError) -> HTTPResponse {
            let deadline = ContinuousClock.now + request.timeout.duration
            var handshake = WebSocketHandshake()
            var unsent = try handshake.opening(for: request)[...]
            let byte = UnsafeMutableRawBufferPointer.allocate(byteCount: 1, alignment: 1)
            defer { byte.deallocate() }
            try socket.connect { orders.value.isClosing }
            while !orders.value.isClosing {
                guard ContinuousClock.now < deadline else { throw NetworkError(.transport(.timedOut)) }
                if !unsent.isEmpty {
                    let sent = try unsent.withUnsafeBufferPointer { bytes throws(NetworkError) in
                        try socket.send(UnsafeRawBufferPointer(bytes))
                    }
                    unsent = unsent.dropFirst(sent ?? 0)
                }
                while try socket.receive(into: byte) != nil {
                    if let response = try handshake.take(byte[0]) { return response }
                }
                socket.wait(toWrite: !unsent.isEmpty, until: deadline)
            }
            throw NetworkError(.transport(.cancelled))
        }

        private func exchangeFrames() throws(NetworkError) {
            var frames: wslay_event_context_ptr?
            var callbacks = Self.callbacks()
            wslay_event_context_client_init(&frames, &callbacks, Unmanaged.passUnretained(self).toOpaque())
            defer { wslay_event_context_free(frames) }
            wslay_event_config_set_max_recv_msg_length(frames, UInt64(WebSocketMessage.limit))
            lastHeard = .now
            var lastPing = lastHeard

            while wslay_event_want_read(frames) != 0 || wslay_event_want_write(frames) != 0 {
                let (outgoing, isClosing) = orders.update { orders in
                    defer { orders.outgoing = [] }
                    return (orders.outgoing, orders.isClosing)
                }
                for message in outgoing {
                    switch message {
                    case .text(let text): queue(Array(text.utf8), as: WSLAY_TEXT_FRAME, in: frames)
                    case .binary(let bytes): queue(bytes, as: WSLAY_BINARY_FRAME, in: frames)
                    }
                }
                // wslay sends a close frame ahead of queued messages, so queue the close only after they have been
                // sent.
                if wslay_event_send(frames) == 0, isClosing, wslay_event_want_write(frames) == 0 {
                    wslay_event_queue_close(frames, UInt16(WSLAY_CODE_NORMAL_CLOSURE.rawValue), nil, 0)
                }
                if wslay_event_recv(frames) != 0 || wslay_event_send(frames) != 0 { break }

                let isAwaitingPong = lastPing > lastHeard
                let deadline = max(lastPing, lastHeard) + quiet
                if ContinuousClock.now >= deadline {
                    if isAwaitingPong { throw NetworkError(.transport(.timedOut), cause: "no answer to a ping") }
                    queue([], as: WSLAY_PING, in: frames)
                    lastPing = .now
                } else if wslay_event_want_read(frames) != 0 || wslay_event_want_write(frames) != 0 {
                    socket.wait(toWrite: wslay_event_want_write(frames) != 0, until: deadline)
                }
            }
            try judgeEnding(of: frames)
        }

        private func judgeEnding(of frames: wslay_event_context_ptr?) throws(NetworkError) {
            if wasClosedWithNewerCode { return }
            switch wslay_status_code(UInt32(wslay_event_get_status_code_sent(frames))) {
            case WSLAY_CODE_MESSAGE_TOO_BIG where wslay_event_get_close_received(frames) == 0:
                throw NetworkError(.tooLarge(limit: WebSocketMessage.limit))
            case WSLAY_CODE_PROTOCOL_ERROR, WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA:
                throw NetworkError(.invalidResponse, cause: "a frame broke the WebSocket protocol")
            default:
                if wslay_event_get_close_received(frames) == 0 {
                    throw failure ?? NetworkError(.transport(.connectionLost))
                }
            }
        }

        private func queue(_ bytes: [UInt8], as opcode: wslay_opcode, in frames: wslay_event_context_ptr?) {
            bytes.withUnsafeBufferPointer { bytes in
                var message = wslay_event_msg(
                    opcode: UInt8(opcode.rawValue), msg: bytes.baseAddress, msg_length: bytes.count)
                wslay_event_queue_msg(frames, &message)
            }
        }

        /// Runs a socket read or write, and converts its result to what wslay expects: a byte count, or -1 with an
        /// error code.
        private func move(for frames: wslay_event_context_ptr?, _ call: (CurlSocket) throws(NetworkError) -> Int?)
            -> Int
        {
            do {
                if let count = try call(socket) { return count }
                wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK.rawValue)
            } catch {
                failure = error
                wslay_event_set_error(frames, WSLAY_ERR_CALLBACK_FAILURE.rawValue)
            }
            return -1
        }

        private static func from(_ context: UnsafeMutableRawPointer?) -> WebSocketConnection? {
            context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
        }

        private static func callbacks() -> wslay_event_callbacks {
            var callbacks = wslay_event_callbacks()
            callbacks.recv_callback = { frames, bytes, count, _, context in
                guard let connection = WebSocketConnection.from(context) else { return -1 }
                let buffer = UnsafeMutableRawBufferPointer(start: bytes, count: count)
                let moved = connection.move(for: frames) { socket throws(NetworkError) in
                    try socket.receive(into: buffer)
                }
                if moved > 0 { connection.lastHeard = .now }
                return moved
            }
            callbacks.send_callback = { frames, bytes, count, _, context in
                WebSocketConnection.from(context)?.move(for: frames) { socket throws(NetworkError) in
                    try socket.send(UnsafeRawBufferPointer(start: bytes, count: count))
                } ?? -1
            }
            callbacks.genmask_callback = { _, mask, count, _ in
                mask?.update(from: Digest.randomBytes(count), count: count)
                return 0
            }
            callbacks.on_frame_recv_start_callback = { _, frame, context in
                if frame?.pointee.opcode == UInt8(WSLAY_CONNECTION_CLOSE.rawValue) {
                    WebSocketConnection.from(context)?.closePayload = []
                }
            }
            callbacks.on_frame_recv_chunk_callback = { frames, chunk, context in
                guard let chunk = chunk?.pointee, let connection = WebSocketConnection.from(context) else { return }
                connection.closePayload? += UnsafeBufferPointer(start: chunk.data, count: chunk.data_length)
                if connection.wasClosedWithNewerCode {
                    wslay_event_queue_close(frames, UInt16(WSLAY_CODE_NORMAL_CLOSURE.rawValue), nil, 0)
                }
            }
            callbacks.on_msg_recv_callback = { _, message, context in
                guard let message = message?.pointee, let deliver = WebSocketConnection.from(context)?.deliver else {
                    return
                }
                let bytes = UnsafeBufferPointer(start: message.msg, count: message.msg_length)
                switch wslay_opcode(UInt32(message.opcode)) {
                case WSLAY_TEXT_FRAME: deliver.yield(.success(.text(String(decoding: bytes, as: UTF8.self))))
                case WSLAY_BINARY_FRAME: deliver.yield(.success(.binary(Array(bytes))))
                default: break
                }
            }
            return callbacks
        }
    }
#endif
