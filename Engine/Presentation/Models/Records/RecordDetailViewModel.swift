public import Domain
public import EngineDomain
public import Presentation

/// One record.
public final class RecordDetailViewModel<Fields: RecordFields>: ViewModel<Snapshot<Record<Fields>>> {
    private let useCase: any RecordUseCase<Fields>

    /// Nothing is loaded until `show`.
    public init(_ useCase: any RecordUseCase<Fields>) { self.useCase = useCase }

    /// What is stored of it shows until the server has answered.
    public func show(_ id: String) async {
        await load(showing: useCase.cachedRecord(withID: id)) { () async throws(AppError) in
            try await useCase.record(withID: id)
        }
    }

    /// Loads it again whenever its collection changes, until it is cancelled.
    public func follow() async {
        for await _ in useCase.changes() {
            guard let id = state.content?.value.id else { continue }
            await load { () async throws(AppError) in try await useCase.record(withID: id) }
        }
    }
}
