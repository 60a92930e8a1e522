#if os(Linux) || os(macOS)
    import StrataCCurl
    import Foundation

    /// The default transport: libcurl's multi interface on one thread, which keeps connections for reuse.
    public final class CurlTransport: HTTPTransport {
        private let loop = CurlLoop()

        /// Its thread starts with the first request, and ends when the transport is dropped.
        public init() {}

        deinit { loop.post(.stop) }

        /// A reply of any status is returned. Cancelling the task ends the transfer.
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

    /// Owns the multi handle. Other threads only leave it orders, so no two ever call into the same transfer.
    private final class CurlLoop: @unchecked Sendable {
        enum Order {
            case start(CurlTransfer)
            case cancel(CurlTransfer)
            case stop
        }

        private let multi: UnsafeMutableRawPointer?
        private let inbox = Guarded<(orders: [Order], isRunning: Bool)>(([], false))
        private var transfers: [UnsafeMutableRawPointer?: CurlTransfer] = [:]

        init() {
            curl_global_init(Int(CURL_GLOBAL_ALL))
            multi = curl_multi_init()
            // By default the pool shrinks with the number of requests under way, and a burst would reconnect.
            curl_multi_set_number(multi, CURLMOPT_MAXCONNECTS, 64)
        }

        deinit { curl_multi_cleanup(multi) }

        func post(_ order: Order) {
            let (wasRunning, wasEmpty) = inbox.update { inbox in
                defer { inbox.isRunning = true }
                // Checked under the lock: a cancellation either shows here, or is posted after this order.
                if case .start(let transfer) = order, Task.isCancelled {
                    transfer.abandon(.cancelled)
                    return (inbox.isRunning, false)
                }
                inbox.orders.append(order)
                return (inbox.isRunning, inbox.orders.count == 1)
            }
            if !wasRunning { onOwnThread { self.run() } }
            if wasRunning, wasEmpty { curl_multi_wakeup(multi) }
        }

        private func run() {
            while takeOrders() {
                var count: Int32 = 0
                curl_multi_perform(multi, &count)
                while let message = curl_multi_info_read(multi, &count)?.pointee {
                    remove(message.easy_handle)?.finish(message.data.result)
                }
                curl_multi_poll(multi, nil, 0, Int32(endLateTransfers().milliseconds), nil)
            }
        }

        private func takeOrders() -> Bool {
            let orders = inbox.update { inbox in
                defer { inbox.orders = [] }
                return inbox.orders
            }
            for order in orders {
                switch order {
                case .start(let transfer):
                    transfers[transfer.handle.easy] = transfer
                    curl_multi_add_handle(multi, transfer.handle.easy)
                case .cancel(let transfer): remove(transfer.handle.easy)?.abandon(.cancelled)
                case .stop: return false
                }
            }
            return true
        }

        /// Returns the time until the next deadline. libcurl's own timeout would leave a dead HTTP/2 connection in the
        /// pool, for the next attempt to wait on.
        private func endLateTransfers() -> Duration {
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
