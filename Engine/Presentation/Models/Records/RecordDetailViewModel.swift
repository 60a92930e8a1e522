public import EngineDomain
public import StrataDomain
public import StrataPresentation

/// Loads one record for a detail screen.
public final class RecordDetailViewModel<Fields: RecordFields>: ViewModel<Snapshot<Record<Fields>>> {
    private let useCase: any RecordUseCase<Fields>
    private var id: String?

    /// Nothing is loaded until `show`.
    public init(_ useCase: any RecordUseCase<Fields>) { self.useCase = useCase }

    /// Loads a record. The stored version, if there is one, is shown until the server answers.
    public func show(_ id: String) async {
        let inView = id == self.id ? state.content : nil
        self.id = id
        await load(showing: useCase.cachedRecord(withID: id) ?? inView) { () async throws(AppError) in
            try await useCase.record(withID: id)
        }
    }

    /// Reloads the record whenever its collection changes, until the task is cancelled.
    public func follow() async {
        await follow(useCase.changes()) {
            id.flatMap(useCase.cachedRecord)
        } reload: { [self] in
            if let id { await show(id) }
        }
    }
}
