public import EngineDomain
public import StrataDomain
public import StrataPresentation

/// One record.
public final class RecordDetailViewModel<Fields: RecordFields>: ViewModel<Snapshot<Record<Fields>>> {
    private let useCase: any RecordUseCase<Fields>
    private var id: String?

    /// Nothing is loaded until `show`.
    public init(_ useCase: any RecordUseCase<Fields>) { self.useCase = useCase }

    /// What is stored of it shows until the server has answered.
    public func show(_ id: String) async {
        let inView = id == self.id ? state.content : nil
        self.id = id
        await load(showing: useCase.cachedRecord(withID: id) ?? inView) { () async throws(AppError) in
            try await useCase.record(withID: id)
        }
    }

    /// Loads it again whenever its collection changes, until it is cancelled.
    public func follow() async {
        await follow(useCase.changes()) {
            id.flatMap(useCase.cachedRecord)
        } reload: { [self] in
            if let id { await show(id) }
        }
    }
}
