public import StrataInfrastructure

#if canImport(FoundationNetworking)
    import Foundation
    public import FoundationNetworking
#else
    public import Foundation
#endif

/// A transport for apps on Apple's platforms. docs/adapting.md lists what it cannot do on Linux.
public final class URLSessionTransport: HTTPTransport {
    let session: URLSession
    private let delegate = SessionDelegate()

    /// Takes the cache, the cookies and the credentials out of `configuration`, which it changes in place.
    public init(configuration: URLSessionConfiguration = .ephemeral) {
        // Caching, cookies and credentials belong to the layers above. A cache also makes cancellation hang on Linux.
        configuration.urlCache = nil
        configuration.httpCookieStorage = nil
        configuration.urlCredentialStorage = nil
        session = URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
    }

    deinit { session.finishTasksAndInvalidate() }

    /// Holds the request's whole body in memory. A request with a pin or an authority file fails before it leaves.
    public func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        try await run(session.dataTask(with: try URLRequest(request)), for: request)
    }

    func run(_ task: URLSessionTask, for request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        if Task.isCancelled {
            // A session waits for a task that was never started.
            DispatchQueue.global().async { task.cancel() }
            throw NetworkError(.transport(.cancelled))
        }
        // URLSession's own timeout counts idle time only, in whole seconds.
        let timer = Task { [delegate] in
            guard case .whole(let limit) = request.timeout, (try? await Task.sleep(for: limit)) != nil else { return }
            delegate.abandon(task, because: .timedOut)
        }
        defer { timer.cancel() }
        let result = await withTaskCancellationHandler {
            await withCheckedContinuation { continuation in
                delegate.start(task, for: request, continuation)
                if Task.isCancelled { delegate.abandon(task, because: .cancelled) }
            }
        } onCancel: {
            delegate.abandon(task, because: .cancelled)
        }
        return try result.get()
    }
}

extension URLRequest {
    init(_ request: HTTPRequest) throws(NetworkError) {
        // A check that cannot be made must fail, never be skipped.
        if request.trust.pin != nil {
            throw NetworkError(.transport(.tlsPin), cause: "URLSessionTransport cannot pin a key")
        }
        if request.trust.authorityFile != nil {
            throw NetworkError(
                .transport(.tlsAuthorityFile), cause: "URLSessionTransport trusts only the system's authorities")
        }
        guard let url = URL(string: request.address.description) else { throw NetworkError(.transport(.badRequest)) }
        self.init(url: url)
        timeoutInterval = (request.timeout.duration / .seconds(1)).rounded(.up)
        httpMethod = request.method.rawValue
        for (name, value) in try request.wireHeaders() { setValue(value, forHTTPHeaderField: name) }
        do { httpBody = try request.body?.loaded() } catch { throw NetworkError(.storage(error)) }
    }
}

extension HTTPBody {
    fileprivate func loaded() throws(StorageError) -> Data {
        var reader = Reader(self)
        var data = Data()
        let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
        defer { buffer.deallocate() }
        while case let count = try reader.read(into: buffer), count > 0 { data.append(contentsOf: buffer[..<count]) }
        return data
    }
}
