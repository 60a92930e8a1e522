import EngineDomain
import StrataDomain

extension Wiring {
    var bulk: any BulkUseCase { DefaultBulkUseCase(engine: engine) }
    var undo: any UndoUseCase { DefaultUndoUseCase(engine: engine) }
}
