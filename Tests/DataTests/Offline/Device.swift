import DataLayer
import Domain
import Fakes

extension FakeDevice {
    /// A collection's real use case, over the offline repository.
    func useCase<Fields: RecordFields>(_ type: Fields.Type = ItemFields.self, _ mode: OfflineMode)
        -> DefaultRecordUseCase<Fields>
    {
        let engine = engine(mode)
        return DefaultRecordUseCase(
            repository: OfflineRecordRepository(engine.collections.first { $0.schema == Fields.schema }!, in: engine))
    }

    var offline: DefaultRecordUseCase<ItemFields> { useCase(ItemFields.self, .always) }
    var atPrompt: DefaultRecordUseCase<ItemFields> { useCase(ItemFields.self, .whenUnreachable) }
    var inScript: DefaultRecordUseCase<ItemFields> { useCase(ItemFields.self, .never) }
}
