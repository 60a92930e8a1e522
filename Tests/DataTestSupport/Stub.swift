import StrataData
import StrataEndpoints
import StrataInfrastructure

extension StubTransport {
    /// A client whose every request this stub answers.
    nonisolated func api(_ backend: any Backend = ReferenceBackend(), behind middleware: [any HTTPMiddleware] = [])
        -> APIClient
    {
        let client = HTTPClient(
            configuration: ServerConfiguration(url: "https://a.test")!, transport: self,
            middleware: middleware + [StatusCheck()])
        return APIClient(client: client, backend: backend, hasAccount: true)
    }
}

extension HTTPRequest {
    var bodyText: String? {
        if case .bytes(let bytes) = body?.segments.first { String(decoding: bytes, as: UTF8.self) } else { nil }
    }
}
