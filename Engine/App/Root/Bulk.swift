import Domain
import EngineDomain

extension Wiring {
    var bulk: any BulkUseCase { DefaultBulkUseCase(engine: engine) }
    var undo: any UndoUseCase { DefaultUndoUseCase(engine: engine) }
}
