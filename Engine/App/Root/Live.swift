import DataLayer
import Domain
import EngineData
import EngineDomain

extension Wiring {
    var watch: any WatchUseCase { DefaultWatchUseCase(engine: engine, signal: signal) }

    var signal: (any RemoteSignal)? {
        WebSocketSignal(api: api) ?? EventStreamSignal(api: api, collections: link.collections)
    }
}
