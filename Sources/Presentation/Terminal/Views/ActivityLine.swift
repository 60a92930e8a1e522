import StrataDomain

/// The spinner for whatever is under way.
struct ActivityLine {
    private static let frames = Array("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
    private var requests = 0
    private var frame = 0
    var progress: Text?

    private var pauses: [(cause: AppError, attempt: Int, end: ContinuousClock.Instant)] = []

    /// Returns false for a pause that another request is making already, so that it is told once.
    mutating func update(with activity: Activity) -> Bool {
        switch activity {
        case .requestStarted: requests += 1
        case .requestEnded: requests = max(0, requests - 1)
        case .waitingToRetry(let cause, let delay, let attempt, _):
            pauses.removeAll { $0.end < .now }
            if pauses.contains(where: { $0.cause == cause && $0.attempt == attempt }) { return false }
            pauses.append((cause, attempt, .now + delay))
        }
        return true
    }

    /// Nil when nothing is under way.
    mutating func nextFrame() -> Text? {
        frame += 1
        let spinner = Text(String(Self.frames[frame % Self.frames.count]), .cyan)
        if let progress { return spinner + " " + progress }
        return requests > 0 ? spinner + Text(" Waiting for the server", .dim) : nil
    }
}
