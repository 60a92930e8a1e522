import EngineSync
import StrataData
import StrataFakes
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

extension FakeDevice {
    /// A collection's real use case, over the offline repository.
    func useCase<Fields: RecordFields>(_ type: Fields.Type = ItemFields.self, _ mode: OfflineMode)
        -> DefaultRecordUseCase<Fields>
    {
        let engine = engine(mode)
        let all = OfflineRecordRepository.all(in: engine)
        return DefaultRecordUseCase(repository: all.first { $0.schema == Fields.schema }!, others: all)
    }

    /// A machine with items, and orders that refer to them.
    static func shop(_ server: FakeServer = FakeServer(largestBatch: 1_000)) -> FakeDevice {
        FakeDevice(server: server, schemas: [ItemFields.schema, OrderFields.schema])
    }

    func refreshItems() async throws {
        _ = try await syncingAsync { try await engine().core.puller.refresh(ItemFields.collection) }
    }

    func orders(_ mode: OfflineMode = .never) -> DefaultRecordUseCase<OrderFields> { useCase(OrderFields.self, mode) }
    func bulk(_ mode: OfflineMode = .never) -> DefaultBulkUseCase { DefaultBulkUseCase(engine: engine(mode)) }
    func undo(_ mode: OfflineMode = .never) -> DefaultUndoUseCase { DefaultUndoUseCase(engine: engine(mode)) }

    @discardableResult
    func addItem(_ name: String, price: String = "1") async throws -> ItemRecord {
        try #require(try await inScript.add(["name": name, "price": price]).record)
    }

    @discardableResult
    func addOrder(_ customer: String, of item: String, _ more: RecordInput = [:]) async throws -> Order {
        try #require(try await orders().add(more.merging(["customer": customer, "item": item]) { $1 }).record)
    }

    @discardableResult
    func undoLastCommand(_ mode: OfflineMode = .never) async throws -> UndoPlan {
        let plan = try await undo(mode).plan()
        if let problem = try await undo(mode).run(plan).problem { throw problem }
        return plan
    }

    var offline: DefaultRecordUseCase<ItemFields> { useCase(ItemFields.self, .always) }
    var atPrompt: DefaultRecordUseCase<ItemFields> { useCase(ItemFields.self, .whenUnreachable) }
    var inScript: DefaultRecordUseCase<ItemFields> { useCase(ItemFields.self, .never) }
}

/// The servers that the seeded models run on.
enum ModelServer: CaseIterable {
    case reference, clockAhead, clockBehind
    /// No capabilities, versions or times, and integer ids that overlap between collections.
    case small

    /// A third of the seeds send singly, a third in batches, and a third in batches that are often too large.
    func make(seed: UInt64) -> FakeServer {
        let largestBatch = [0, 1_000, 3][Int(seed % 3)]
        return switch self {
        case .reference: FakeServer(largestBatch: largestBatch)
        case .clockAhead: FakeServer(largestBatch: largestBatch, quirks: [.integerIDs, .clockOffset(seconds: 200_000)])
        case .clockBehind:
            FakeServer(largestBatch: largestBatch, quirks: [.integerIDs, .clockOffset(seconds: -200_000)])
        case .small: .small()
        }
    }
}

extension FakeServer {
    /// A server with no capabilities, versions or times, whose ids overlap between collections.
    static func small(_ more: Set<Quirk> = []) -> FakeServer {
        FakeServer(capabilities: [], quirks: more.union([.integerIDs, .noVersionsOrTimes]))
    }

    /// Each item as its name and price.
    var prices: [String] { items.map { "\($0.fields.name) \($0.fields.price)" } }

    /// Each order as its customer and its item's name.
    var orderLines: [String] {
        records(in: OrderFields.collection).map(Order.init).map { order in
            "\(order.fields.customer) \(items.first { $0.id == order.fields.item.id }?.fields.name ?? "?")"
        }
    }
}

/// Runs a command in a task of its own, which `Mishap.interrupt` can cancel.
func interruptibly<Value: Sendable>(_ command: @escaping @Sendable () async throws -> Value) async throws -> Value {
    let (start, signal) = AsyncStream<Task<Value, any Error>>.makeStream()
    let task = Task {
        let own = await start.first { _ in true }
        return try await Interruption.$pressControlC.withValue({ own?.cancel() }, operation: command)
    }
    signal.yield(task)
    return try await task.value
}
