#if os(Linux) || os(macOS)
    import StrataCCurl
    import Foundation

    /// The default transport, which sends requests with libcurl's multi interface and reuses connections.
    ///
    /// All transfers run on one thread. The thread starts with the first request, and ends when the transport is
    /// deallocated.
    public final class CurlTransport: HTTPTransport {
        private let loop = CurlLoop()

        public init() {}

        deinit { loop.post(.stop) }

        /// Returns the response, whatever its status is. Cancelling the task ends the transfer.
        public func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
            let transfer = try CurlTransfer(request)
            let result = await withTaskCancellationHandler {
                await withCheckedContinuation { continuation in
                    transfer.continuation = continuation
                    loop.post(.start(transfer))
                }
            } onCancel: {
                loop.post(.cancel(transfer))
            }
            return try result.get()
        }
    }

    /// Owns libcurl's multi handle, and runs every transfer on its own thread. Other threads only post instructions to
    /// the inbox, so two threads never use the same transfer at once. That is why `@unchecked Sendable` is safe.
    private final class CurlLoop: @unchecked Sendable {
        enum Instruction {
            case start(CurlTransfer)
            case cancel(CurlTransfer)
            case stop
        }

        private let multi: UnsafeMutableRawPointer?
        private let inbox = Guarded<(instructions: [Instruction], isRunning: Bool)>(([], false))
        private var transfers: [UnsafeMutableRawPointer?: CurlTransfer] = [:]

        init() {
            curl_global_init(Int(CURL_GLOBAL_ALL))
            multi = curl_multi_init()
            // By default the connection pool shrinks when few requests are running, so the next burst of requests would
            // have to reconnect.
            curl_multi_set_number(multi, CURLMOPT_MAXCONNECTS, 64)
        }

        deinit { curl_multi_cleanup(multi) }

        func post(_ instruction: Instruction) {
            let (wasRunning, wasEmpty) = inbox.update { inbox in
                defer { inbox.isRunning = true }
                // This check runs under the lock, so no cancellation is missed: either it is seen here, or its `cancel`
                // instruction is posted after this `start`.
                if case .start(let transfer) = instruction, Task.isCancelled {
                    transfer.abandon(.cancelled)
                    return (inbox.isRunning, false)
                }
                inbox.instructions.append(instruction)
                return (inbox.isRunning, inbox.instructions.count == 1)
            }
            if !wasRunning { onOwnThread { self.run() } }
            if wasRunning, wasEmpty { curl_multi_wakeup(multi) }
        }

        private func run() {
            while takeInstructions() {
                var count: Int32 = 0
                curl_multi_perform(multi, &count)
                while let message = curl_multi_info_read(multi, &count)?.pointee {
                    remove(message.easy_handle)?.finish(message.data.result)
                }
                curl_multi_poll(multi, nil, 0, Int32(endTimedOutTransfers().milliseconds), nil)
            }
        }

        private func takeInstructions() -> Bool {
            let instructions = inbox.update { inbox in
                defer { inbox.instructions = [] }
                return inbox.instructions
            }
            for instruction in instructions {
                switch instruction {
                case .start(let transfer):
                    transfers[transfer.handle.easy] = transfer
                    curl_multi_add_handle(multi, transfer.handle.easy)
                case .cancel(let transfer): remove(transfer.handle.easy)?.abandon(.cancelled)
                case .stop: return false
                }
            }
            return true
        }

        /// Fails the transfers that have timed out, and returns the time until the next deadline.
        ///
        /// libcurl's own timeout is not used, because it would leave a dead HTTP/2 connection in the pool, and the next
        /// attempt would wait on that connection.
        private func endTimedOutTransfers() -> Duration {
            var wait: Duration = .seconds(3_600)
            let now = ContinuousClock.now
            for (easy, transfer) in transfers {
                if transfer.deadline > now {
                    wait = min(wait, transfer.deadline - now)
                } else {
                    curl_set_number(easy, CURLOPT_FORBID_REUSE, 1)
                    remove(easy)?.abandon(.timedOut)
                }
            }
            return wait
        }

        private func remove(_ easy: UnsafeMutableRawPointer?) -> CurlTransfer? {
            guard let transfer = transfers.removeValue(forKey: easy) else { return nil }
            curl_multi_remove_handle(multi, easy)
            return transfer
        }
    }
#endif
