public import EngineDomain
import Observation
import StrataDomain
public import StrataPresentation

/// Shows the number of unsent writes and whether the server is reachable, and runs syncs.
@Observable
public final class SyncViewModel: ViewModel<SyncReport> {
    /// An event of a background sync that the user should be told about.
    public enum News: Equatable, Sendable {
        case sent(Int)
        case writeNeedsUser
        case cannotSend(UserMessage)
        case partlySaved(UserMessage)
    }

    /// Nil if the status has not been read yet, or cannot be read.
    public private(set) var status: SyncStatus?
    private let useCase: any SyncUseCase
    private let clock: any Clock<Duration>
    @ObservationIgnored private var hasSynced = false

    /// `clock` times the pauses between syncs in the background. `status` is nil until it is first refreshed.
    public init(_ useCase: any SyncUseCase, clock: any Clock<Duration> = ContinuousClock()) {
        self.useCase = useCase
        self.clock = clock
    }

    /// Reads `status` from the local store. No request is made.
    public func refreshStatus() {
        let latest = try? useCase.status()
        if latest != status { status = latest }
    }

    /// Syncs once. If the report has a problem, the state becomes `failed`, and the report is still its content.
    public func sync() async {
        await load(showing: nil) { () async throws(AppError) in
            let report = try await useCase.sync()
            if report.problem == .cancelled { throw .cancelled }
            return report
        }
        if !wasCancelled, case .loaded(let report) = state, let problem = report.problem {
            setState(.failed(UserMessage(recording: problem), previous: report))
        }
        refreshStatus()
    }

    /// Syncs once in this model's lifetime, and then repeatedly while there are writes to send or the server is
    /// unreachable. It returns when there is nothing to do, so an idle app has no timer. Call it again after each
    /// write.
    public func syncInBackground(tell: (News) -> Void) async {
        await RequestOptions.$current.withValue(RequestOptions(timeout: .seconds(10), isBackground: true)) {
            var pause = Duration.seconds(2)
            refreshStatus()
            while let status, !hasSynced || status.canSend || !status.connectivity.isOnline {
                // The pause also gives the user time to read a failure before the next sync fixes it.
                if hasSynced, (try? await clock.sleep(for: pause)) == nil { return }
                hasSynced = true
                let problem = await syncIfReachable(tell: tell)
                refreshStatus()
                guard problem?.isWorthAnotherRound ?? true, !Task.isCancelled else { return }
                pause = max(min(pause * 1.5, .seconds(15)), problem?.retryAfter ?? .zero)
            }
        }
    }

    /// Returns the error, or nil if the sync succeeded.
    private func syncIfReachable(tell: (News) -> Void) async -> AppError? {
        // Ping first: sending a write to a dead server would make its outcome unknown, but a failed ping changes
        // nothing.
        do { try await useCase.ping() } catch { if error.isOutage { return error } }
        refreshStatus()
        let hadWrites = status?.canSend == true
        let report: SyncReport
        do { report = try await useCase.sync() } catch { report = SyncReport(problem: error) }
        if report.sent > 0 { tell(.sent(report.sent)) }
        guard hadWrites, let problem = report.problem, problem != .cancelled else { return report.problem }
        switch problem {
        case _ where problem.isParked: tell(.writeNeedsUser)
        case .partlySaved: tell(.partlySaved(UserMessage(problem)))
        default: if !problem.isWorthAnotherRound { tell(.cannotSend(UserMessage(problem))) }
        }
        return problem
    }
}

extension AppError {
    /// Whether another sync could make progress after this error.
    fileprivate var isWorthAnotherRound: Bool {
        switch self {
        case .outcomeUnknown, .storage(.busy, _), .conflict: true
        case .addOn: isParked || UserMessage(self).code.name == "conflict" || isOutage
        default: isOutage
        }
    }
}
