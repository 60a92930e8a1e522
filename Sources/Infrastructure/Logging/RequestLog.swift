/// Writes a line for each attempt: method, URL, status or cause, and time. Headers and bodies never reach it.
public struct RequestLog: HTTPMiddleware {
    private let file: LogFile?
    private let echo: @Sendable (String) -> Void

    /// `echo` gets the lines that are not about background work, for `--verbose`.
    public init(file: LogFile?, echo: @escaping @Sendable (String) -> Void = { _ in }) {
        self.file = file
        self.echo = echo
    }

    /// Writes its line once the attempt has ended, and passes the outcome on unchanged.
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
    /// Rounded up, so that a short timeout never becomes the zero that means "none".
    public var milliseconds: Int {
        Int(components.seconds) * 1_000 + Int((components.attoseconds + 999_999_999_999_999) / 1_000_000_000_000_000)
    }
}
