public import Domain

/// How things stand with one server.
public final class StatusViewModel: ViewModel<StatusViewModel.Report> {
    public struct Report: Sendable {
        public let status: Status
        /// Why the server did not answer, if it was asked.
        public let outage: AppError?
    }

    private let useCase: any StatusUseCase

    public init(_ useCase: any StatusUseCase) { self.useCase = useCase }

    public func show(askingServer: Bool) async {
        await load { _ async throws(AppError) in
            let outage = askingServer ? await useCase.probe() : nil
            if outage == .cancelled { throw .cancelled }
            return Report(status: try useCase.status(), outage: outage)
        }
    }
}

/// Whether a server fits. If any route does not, it fails with the first such, and keeps all as the content.
public final class RouteCheckViewModel: ViewModel<[RouteCheck]> {
    private let useCase: any StatusUseCase

    public init(_ useCase: any StatusUseCase) { self.useCase = useCase }

    public func check() async {
        await load { preview async throws(AppError) in
            let checks = await useCase.checkRoutes()
            await preview(checks)
            if let problem = checks.compactMap(\.problem).first { throw problem }
            return checks
        }
    }
}

/// The named servers. Each action ends by loading the list.
public final class ServersViewModel: ViewModel<ServerList> {
    private let useCase: any ServersUseCase

    public init(_ useCase: any ServersUseCase) { self.useCase = useCase }

    public func list() async { await change {} }

    public func add(_ server: ServerProfile, headers: [String: Password]) async {
        await change { () throws(AppError) in try useCase.add(server, headers: headers) }
    }

    public func use(_ name: String) async { await change { () throws(AppError) in try useCase.use(name) } }

    public func remove(_ name: String, discardingUnsent: Bool) async {
        await change { () throws(AppError) in try useCase.remove(name, discardingUnsent: discardingUnsent) }
    }

    private func change(_ action: () throws(AppError) -> Void) async {
        await load { _ throws(AppError) in
            try action()
            return try useCase.list()
        }
    }
}

/// The faults that are set on the demo server.
public final class FaultsViewModel: ViewModel<[Fault]> {
    private let repository: any FaultRepository

    public init(_ repository: any FaultRepository) { self.repository = repository }

    public func list() async { await load { _ async throws(AppError) in try await repository.faults() } }
    public func add(_ fault: Fault) async { await load { _ async throws(AppError) in try await repository.add(fault) } }

    public func clear() async {
        await load { _ async throws(AppError) in
            try await repository.clearFaults()
            return []
        }
    }
}
