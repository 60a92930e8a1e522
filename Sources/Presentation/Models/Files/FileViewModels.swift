public import Domain

/// An import: first its plan, then its run.
public final class ImportViewModel: ViewModel<ImportViewModel.Progress> {
    public struct Progress: Sendable {
        public let plan: ImportPlan
        /// The rows that were sent or queued. Nil until the plan has been run.
        public var written: Int?
        /// Set when a run has failed with rows still in the outbox.
        public var isUnfinished = false
    }

    private let useCase: any ImportUseCase
    private let policy: OfflinePolicy

    public init(_ useCase: any ImportUseCase, _ policy: OfflinePolicy) {
        self.useCase = useCase
        self.policy = policy
    }

    public func check(_ path: String?, _ options: ImportOptions) async {
        await load { _ async throws(AppError) in Progress(plan: try await useCase.plan(path, options, policy)) }
    }

    public func check(_ plan: ImportPlan, match: NameMatch?) async {
        await load { _ throws(AppError) in Progress(plan: try useCase.plan(plan, match: match)) }
    }

    public func run(_ plan: ImportPlan) async {
        await load { preview async throws(AppError) in
            do throws(AppError) { return Progress(plan: plan, written: try await useCase.run(plan, policy)) } catch {
                await preview(Progress(plan: plan, isUnfinished: (try? useCase.isUnfinished(plan)) == true))
                throw error
            }
        }
    }
}

/// An export, and what it wrote.
public final class ExportViewModel: ViewModel<ExportReport> {
    private let useCase: any ExportUseCase

    public init(_ useCase: any ExportUseCase) { self.useCase = useCase }

    public func export(to path: String?, format: FileFormat?, _ policy: OfflinePolicy) async {
        await load { _ async throws(AppError) in try await useCase.export(to: path, format: format, policy) }
    }
}
