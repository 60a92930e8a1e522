public import Domain

/// A sync, and what it did.
public final class SyncViewModel: ViewModel<SyncReport> {
    private let useCase: any SyncUseCase

    public init(_ useCase: any SyncUseCase) { self.useCase = useCase }

    /// A sync that leaves something wrong fails, and keeps its report as the content.
    public func sync() async {
        await load { preview async throws(AppError) in
            let report = try await useCase.sync()
            guard let problem = report.problem else { return report }
            await preview(report)
            throw problem
        }
    }
}

/// One page of the feed of changes.
public final class FeedViewModel: ViewModel<Page<Change>> {
    private let useCase: any SyncUseCase

    public init(_ useCase: any SyncUseCase) { self.useCase = useCase }

    public func show(at pager: Pager<Change>, limit: Int) async {
        await load { _ async throws(AppError) in try await useCase.feed(at: pager.position, limit: limit) }
    }
}

/// Live changes. The state holds the latest event; `onEvent` gets every one, since observation merges quick changes.
public final class WatchViewModel: ViewModel<WatchEvent> {
    private let useCase: any WatchUseCase

    public init(_ useCase: any WatchUseCase) { self.useCase = useCase }

    /// Runs until it is cancelled or fails.
    public func watch(onEvent: @escaping @MainActor (WatchEvent) -> Void) async {
        await load { preview async throws(AppError) in
            try await useCase.watch { event in
                await preview(event)
                await onEvent(event)
            }
            throw .cancelled
        }
    }
}

/// The unsent writes, and the ways to settle one.
public final class OutboxViewModel: ViewModel<OutboxViewModel.Outcome> {
    public enum Outcome: Equatable, Sendable {
        case entries([OutboxLine])
        case written(WriteResult)
        case discarded([OutboxEntry])
    }

    private let useCase: any OutboxUseCase

    public init(_ useCase: any OutboxUseCase) { self.useCase = useCase }

    public func list(_ policy: OfflinePolicy) async {
        await load { _ async throws(AppError) in .entries(try await useCase.lines(policy)) }
    }

    public func retry(_ number: Int) async {
        await load { _ async throws(AppError) in .written(try await useCase.retry(number)) }
    }

    public func discard(_ number: Int) async {
        await load { _ async throws(AppError) in .discarded(try await useCase.discard(number)) }
    }

    public func resolve(_ number: Int, for side: Merge.Side, _ policy: OfflinePolicy) async {
        await load { _ async throws(AppError) in .written(try await useCase.resolve(number, for: side, policy)) }
    }
}
