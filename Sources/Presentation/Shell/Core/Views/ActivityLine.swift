import Domain
import Presentation

/// The spinner or progress bar for whatever is under way.
struct ActivityLine {
    private static let frames = Array("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
    private static let barWidth = 24
    private var requests = 0
    private var progress: (job: Activity.Job, done: Int, total: Int?)?
    private var frame = 0

    mutating func note(_ activity: Activity) {
        switch activity {
        case .requestStarted: requests += 1
        case .requestEnded: requests = max(0, requests - 1)
        case .progress(let job, let done, let total): progress = (job, done, total)
        case .waitingToRetry, .serverWentBack: break
        }
    }

    /// Nil when nothing is under way.
    mutating func nextFrame() -> Text? {
        frame += 1
        let spinner = Text(String(Self.frames[frame % Self.frames.count]), .cyan)
        guard let (job, done, total) = progress else {
            return requests > 0 ? spinner + Text(" Waiting for the server", .dim) : nil
        }
        let (label, spell): (String, (Int) -> String) =
            switch job {
            case .transferringBytes: ("Transferring", \.asBytes)
            case .sendingWrites: ("Sending", \.grouped)
            case .fetchingRecords: ("Fetching", \.grouped)
            case .checkingRecords: ("Checking", \.grouped)
            }
        guard let total, total > 0 else { return spinner + " \(label) \(spell(done))" }
        let filled = min(done, total) * Self.barWidth / total
        return spinner + " \(label) " + Text(String(repeating: "█", count: filled), .cyan)
            + Text(String(repeating: "░", count: Self.barWidth - filled), .dim)
            + " \(spell(min(done, total))) of \(spell(total))"
    }
}
