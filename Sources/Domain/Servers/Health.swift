/// One read that the app needs, and what is wrong with the server's answer to it.
public struct RouteCheck: Equatable, Sendable {
    public let route: String
    public let problem: AppError?

    public init(route: String, problem: AppError?) {
        self.route = route
        self.problem = problem
    }
}

/// Asks a server whether it is there, and whether it fits.
public protocol HealthRepository: Sendable {
    func ping() async throws(AppError)
    func checkRoutes() async -> [RouteCheck]
}
