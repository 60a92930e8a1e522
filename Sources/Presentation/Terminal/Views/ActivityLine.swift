import StrataDomain

/// The state of the spinner line, which is shown while a command is busy.
struct ActivityLine {
    private static let frames = Array("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
    private var requests = 0
    private var frame = 0
    var progress: Text?

    private var pauses: [(cause: AppError, attempt: Int, end: ContinuousClock.Instant)] = []

    /// Returns false if another request is already waiting to retry with the same cause and attempt number, so that the
    /// retry message is printed only once.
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

    /// Returns the next frame of the spinner, or nil if there is no activity.
    mutating func nextFrame() -> Text? {
        frame += 1
        let spinner = Text(String(Self.frames[frame % Self.frames.count]), .cyan)
        if let progress { return spinner + " " + progress }
        return requests > 0 ? spinner + Text(" Waiting for the server", .dim) : nil
    }
}
