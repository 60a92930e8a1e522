public import StrataInfrastructure

#if canImport(FoundationNetworking)
    import Foundation
    public import FoundationNetworking
#else
    public import Foundation
#endif

/// A transport that uses `URLSession`, for apps on Apple's platforms. docs/adapting.md lists its limits on Linux.
public final class URLSessionTransport: HTTPTransport {
    let session: URLSession
    private let delegate = SessionDelegate()

    /// Modifies `configuration`: removes its cache, cookie storage and credential storage.
    public init(configuration: URLSessionConfiguration = .ephemeral) {
        // Higher layers handle caching, cookies and credentials. A cache also makes cancellation hang on Linux.
        configuration.urlCache = nil
        configuration.httpCookieStorage = nil
        configuration.urlCredentialStorage = nil
        session = URLSession(configuration: configuration, delegate: delegate, delegateQueue: nil)
    }

    deinit { session.finishTasksAndInvalidate() }

    /// Loads the whole request body into memory. A request with a certificate pin or a certificate authority (CA) file
    /// fails before it is sent, because this transport supports neither.
    public func send(_ request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        try await run(session.dataTask(with: try URLRequest(request)), for: request)
    }

    func run(_ task: URLSessionTask, for request: HTTPRequest) async throws(NetworkError) -> HTTPResponse {
        if Task.isCancelled {
            // Cancel the task although it never started. Otherwise the `URLSession` would keep waiting for it.
            DispatchQueue.global().async { task.cancel() }
            throw NetworkError(.transport(.cancelled))
        }
        // URLSession's timeout measures only idle time, in whole seconds, so a separate timer limits the total time.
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
        // This transport cannot check a certificate pin or a custom CA. Fail instead of silently skipping the check.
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
