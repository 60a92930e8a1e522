/// One read that the app needs, and what is wrong with the server's answer to it.
public struct RouteCheck: Equatable, Sendable {
    public let route: String
    public let problem: AppError?

    public init(route: String, problem: AppError?) {
        self.route = route
        self.problem = problem
    }

    /// A server may lack a collection, and still fits.
    public var isFailure: Bool { if case .unsupported = problem { false } else { problem != nil } }
}

/// Asks a server whether it fits. There is no rule to add, so Data implements it directly.
public protocol ServerCheckUseCase: Sendable {
    /// - Returns: One check for each route. It stops early if the server cannot be reached.
    func check() async -> [RouteCheck]
}
