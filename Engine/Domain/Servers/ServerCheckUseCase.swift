/// One route or setting that the app needs, and what is wrong with it.
public struct RouteCheck: Equatable, Sendable {
    /// What was checked, as it is shown to the user.
    public let route: String
    /// Nil if the route works as the app expects, or was not checked.
    public let problem: AppError?
    /// Advice for the server's administrator. The backend's adapter writes it, because the advice depends on the
    /// backend.
    public let advice: String?

    /// False if the route could not be tried. `advice` then says why.
    public private(set) var wasChecked = true

    /// Creates the result for a route that could not be tried. This does not count as a failure.
    public init(notChecked route: String, because reason: String) {
        self.init(route: route, problem: nil, advice: reason)
        wasChecked = false
    }

    /// Creates the result for a route that was tried. A nil `problem` means that the check passed.
    public init(route: String, problem: AppError?, advice: String? = nil) {
        self.route = route
        self.problem = problem
        self.advice = advice
    }

    /// Whether the check failed. `unsupported` is not a failure, because a compatible server may lack a collection.
    public var isFailure: Bool { if case .unsupported = problem { false } else { problem != nil } }
}

/// Checks whether a server is compatible with the app. There is no business rule to add, so the Data layer implements
/// this protocol directly.
public protocol ServerCheckUseCase: Sendable {
    /// - Returns: One check for each route. It stops early if the server cannot be reached.
    func check() async -> [RouteCheck]
}
