import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows a job's progress. If the total is unknown, it shows only a count.
struct ProgressBar {
    private static let width = 24
    let job: EngineActivity.Job
    let done: Int
    let total: Int?

    var text: Text {
        guard let total, total > 0 else { return "\(label) \(spelled(done))" }
        let filled = min(done, total) * Self.width / total
        return "\(label) " + Text(String(repeating: "█", count: filled), .cyan)
            + Text(String(repeating: "░", count: Self.width - filled), .dim)
            + " \(spelled(min(done, total))) of \(spelled(total))"
    }

    private var label: String {
        switch job {
        case .transferringBytes: "Transferring"
        case .sendingWrites: "Sending"
        case .fetchingRecords: "Fetching"
        case .checkingRecords: "Checking"
        }
    }

    private func spelled(_ count: Int) -> String { job == .transferringBytes ? count.asBytes : count.grouped }
}
