import EngineDomain
import StrataDomain

extension RemoteSignal {
    /// A server check that opens the connection and closes it again.
    package var probe: RemoteServerCheck.Probe {
        RemoteServerCheck.Probe(route: endpoint.route) { () async throws(AppError) in
            let (outcomes, report) = AsyncStream.makeStream(of: Result<Void, AppError>.self)
            let listening = Task {
                report.yield(
                    await capture { () async throws(AppError) in try await listen { report.yield(.success(())) } })
            }
            defer { listening.cancel() }
            try (await outcomes.first { _ in true } ?? .failure(.cancelled)).get()
        }
    }
}
