import Foundation
import StrataInfrastructure

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Receives the callbacks for all the tasks of one `URLSession`, and resumes each caller exactly once. The tasks share
/// one delegate, because URLSession on Linux ignores a delegate that is set on a task.
final class SessionDelegate: NSObject, URLSessionDataDelegate, Sendable {
    typealias Caller = CheckedContinuation<Result<HTTPResponse, NetworkError>, Never>

    private struct Exchange {
        let request: HTTPRequest
        let caller: Caller
        var reply: ReplyBuffer
    }

    private let exchanges = Guarded<[Int: Exchange]>([:])

    func start(_ task: URLSessionTask, for request: HTTPRequest, _ caller: Caller) {
        exchanges.update {
            $0[task.taskIdentifier] = Exchange(request: request, caller: caller, reply: ReplyBuffer(for: request))
        }
        task.resume()
    }

    func abandon(_ task: URLSessionTask, because failure: NetworkError.TransportFailure) {
        abandon(task, with: .failure(NetworkError(.transport(failure), mayHaveBeenSaved: true)))
    }

    func urlSession(_ session: URLSession, dataTask task: URLSessionDataTask, didReceive data: Data) {
        let announced = task.response.flatMap { $0.expectedContentLength < 0 ? nil : Int($0.expectedContentLength) }
        let buffer = [UInt8](data)
        do {
            try exchanges.update { exchanges throws(NetworkError) in
                try buffer.withUnsafeBufferPointer { bytes throws(NetworkError) in
                    try exchanges[task.taskIdentifier]?.reply.append(
                        UnsafeRawBufferPointer(bytes), status: HTTPResponse(task.response).status)
                }
                guard let exchange = exchanges[task.taskIdentifier], exchange.request.body == nil else { return }
                exchange.request.onProgress?(exchange.reply.count, announced)
            }
        } catch { abandon(task, with: .failure(error)) }
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, didSendBodyData: Int64, totalBytesSent sent: Int64,
        totalBytesExpectedToSend: Int64
    ) {
        let request = exchanges.update { $0[task.taskIdentifier]?.request }
        request?.onProgress?(Int(sent), request?.body?.size)
    }

    /// Does not follow redirects, because the `Redirects` middleware handles them.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection: HTTPURLResponse,
        newRequest: URLRequest,
        completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) { completionHandler(nil) }

    /// Returns a 401 as an ordinary response. Otherwise URLSession on Linux would wait forever for a password.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
        completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
        guard let response = challenge.failureResponse else { return completionHandler(.performDefaultHandling, nil) }
        finish(task, with: response)
        completionHandler(.cancelAuthenticationChallenge, nil)
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        // URLSession reports a rejected WebSocket handshake as an error. Return its status, such as 401, as an ordinary
        // response.
        let isRefusedHandshake = task is URLSessionWebSocketTask && HTTPResponse(task.response).status.code >= 300
        guard let error, !isRefusedHandshake else { return finish(task, with: task.response) }
        take(task)?.caller.resume(returning: .failure(NetworkError(error)))
    }

    func finish(_ task: URLSessionTask, with head: URLResponse?) {
        guard var exchange = take(task) else { return }
        var response = HTTPResponse(head)
        do {
            response.body = try exchange.reply.finish(status: response.status)
            exchange.caller.resume(returning: .success(response))
        } catch { exchange.caller.resume(returning: .failure(error)) }
    }

    private func abandon(_ task: URLSessionTask, with result: Result<HTTPResponse, NetworkError>) {
        guard let exchange = take(task) else { return }
        // Cancel on another thread. Doing it on the thread that is cancelling the Swift task can deadlock on Linux.
        DispatchQueue.global().async { task.cancel() }
        exchange.caller.resume(returning: result)
    }

    private func take(_ task: URLSessionTask) -> Exchange? {
        exchanges.update { $0.removeValue(forKey: task.taskIdentifier) }
    }
}

extension HTTPResponse {
    fileprivate init(_ response: URLResponse?) {
        let http = response as? HTTPURLResponse
        self.init(HTTPStatus(http?.statusCode ?? 0))
        for case (let name as String, let value as String) in http?.allHeaderFields ?? [:] {
            headers[name.lowercased()] = value
        }
    }
}

extension NetworkError {
    /// URLSession does not say whether a request was sent, so `mayHaveBeenSaved` is true unless the error rules it out.
    init(_ error: any Error) {
        let (failure, mayHaveBeenSaved): (TransportFailure, Bool) =
            switch (error as? URLError)?.code {
            case .badURL?: (.badRequest, false)
            case .cannotFindHost?, .dnsLookupFailed?: (.nameNotFound, false)
            case .cannotConnectToHost?, .notConnectedToInternet?, .dataNotAllowed?, .internationalRoamingOff?,
                .callIsActive?:
                (.refused, false)
            case .serverCertificateUntrusted?, .serverCertificateHasBadDate?, .serverCertificateHasUnknownRoot?,
                .serverCertificateNotYetValid?:
                (.tlsCertificate, false)
            case .secureConnectionFailed?: (.tlsHandshake, false)
            case .appTransportSecurityRequiresSecureConnection?: (.plainHTTP, false)
            case .timedOut?: (.timedOut, true)
            case .cancelled?: (.cancelled, true)
            default: (.connectionLost, true)
            }
        self.init(.transport(failure), mayHaveBeenSaved: mayHaveBeenSaved, cause: error.localizedDescription)
    }
}
