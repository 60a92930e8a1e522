import Domain

/// The spinner for whatever is under way.
struct ActivityLine {
    private static let frames = Array("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
    private var requests = 0
    private var frame = 0
    var progress: Text?

    mutating func note(_ activity: Activity) {
        switch activity {
        case .requestStarted: requests += 1
        case .requestEnded: requests = max(0, requests - 1)

        case .waitingToRetry: break
        }
    }

    /// Nil when nothing is under way.
    mutating func nextFrame() -> Text? {
        frame += 1
        let spinner = Text(String(Self.frames[frame % Self.frames.count]), .cyan)
        if let progress { return spinner + " " + progress }
        return requests > 0 ? spinner + Text(" Waiting for the server", .dim) : nil
    }
}
