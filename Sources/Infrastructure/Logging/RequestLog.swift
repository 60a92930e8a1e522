/// Logs one line for each attempt, with the method, the URL, the status or error, and the duration. Headers and bodies
/// are never logged.
public struct RequestLog: HTTPMiddleware {
    private let file: LogFile?
    private let echo: @Sendable (String) -> Void

    /// `echo` also receives each line, except for background requests. The `--verbose` option uses it.
    public init(file: LogFile?, echo: @escaping @Sendable (String) -> Void = { _ in }) {
        self.file = file
        self.echo = echo
    }

    public func send(_ request: HTTPRequest, next: any HTTPTransport) async throws(NetworkError) -> HTTPResponse {
        let start = ContinuousClock.now
        func log(_ outcome: String) {
            let address = request.address.origin.description + request.shownTarget
            let line = "\(request.method.rawValue) \(address) → \(outcome), \((.now - start).milliseconds) ms"
            file?.append(line)
            if !request.isBackground { echo(line) }
        }
        do {
            let response = try await next.send(request)
            log(response.status.description)
            return response
        } catch {
            log(error.detail)
            throw error
        }
    }
}

extension Duration {
    /// The duration is rounded up, so that a short timeout never becomes 0, which can mean "no timeout".
    public var milliseconds: Int {
        Int(components.seconds) * 1_000 + Int((components.attoseconds + 999_999_999_999_999) / 1_000_000_000_000_000)
    }
}
