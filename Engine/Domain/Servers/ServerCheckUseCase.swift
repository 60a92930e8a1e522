/// One route or setting that the app needs, and what is wrong with it.
public struct RouteCheck: Equatable, Sendable {
    /// What was checked, as it is shown to the user.
    public let route: String
    /// Nil if it fits, or was not checked.
    public let problem: AppError?
    /// For whoever runs the server. Only its backend can know what to say.
    public let advice: String?

    /// False if it could not be tried. `advice` then says why.
    public private(set) var wasChecked = true

    /// For a route that could not be tried. It does not count as a failure.
    public init(notChecked route: String, because reason: String) {
        self.init(route: route, problem: nil, advice: reason)
        wasChecked = false
    }

    /// For a route that was tried. With no problem, it fits.
    public init(route: String, problem: AppError?, advice: String? = nil) {
        self.route = route
        self.problem = problem
        self.advice = advice
    }

    /// A server may lack a collection, and still fits.
    public var isFailure: Bool { if case .unsupported = problem { false } else { problem != nil } }
}

/// Asks a server whether it fits. There is no rule to add, so Data implements it directly.
public protocol ServerCheckUseCase: Sendable {
    /// - Returns: One check for each route. It stops early if the server cannot be reached.
    func check() async -> [RouteCheck]
}
