/// Everything that `status` shows.
public struct Status: Sendable {
    public var connectivity: Connectivity
    public var account: Account?
    public var tokenPlace: TokenPlace?
    public var copy = CopyState()
    public var unsent = 0

    public init(connectivity: Connectivity) { self.connectivity = connectivity }
}

/// Tells how things stand.
public protocol StatusUseCase: Sendable {
    /// From what is known already, with no request.
    func status() throws(AppError) -> Status
    /// Asks the server whether it is there, and returns why not.
    func probe() async -> AppError?
    /// Whether a sync would have something to send.
    func hasSendableWrites() throws(AppError) -> Bool
    func checkRoutes() async -> [RouteCheck]
}

/// Gathers the status from the sign-in, the store and the monitor.
public struct GatheredStatus: StatusUseCase {
    private let auth: any AuthRepository
    private let catalogue: Catalogue
    private let monitor: any ConnectivityMonitor
    private let health: any HealthRepository

    public init(
        auth: any AuthRepository, catalogue: Catalogue, monitor: any ConnectivityMonitor, health: any HealthRepository
    ) {
        self.auth = auth
        self.catalogue = catalogue
        self.monitor = monitor
        self.health = health
    }

    public func status() throws(AppError) -> Status {
        var status = Status(connectivity: monitor.connectivity)
        do {
            status.account = try auth.account()
            guard status.account != nil else { return status }
            status.tokenPlace = try auth.tokenPlace()
            status.copy = try catalogue.store.copyState()
            status.unsent = try catalogue.store.unsentCount()
            return status
        } catch { throw error.noted() }
    }

    public func probe() async -> AppError? {
        do { try await health.ping() } catch { return error.noted() }
        return nil
    }

    public func hasSendableWrites() throws(AppError) -> Bool {
        var items: Set<ItemID> = []
        return try catalogue.store.entries(from: 0, limit: 1_000).contains { entry in
            items.insert(entry.write.itemID).inserted && !entry.isParked(on: catalogue.capabilities)
        }
    }

    public func checkRoutes() async -> [RouteCheck] { await health.checkRoutes() }
}
