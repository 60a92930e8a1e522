import EngineData
import EngineDomain
import StrataData
import StrataDomain

extension Wiring {
    var watch: any WatchUseCase { DefaultWatchUseCase(engine: engine, signal: signal) }

    var signal: (any RemoteSignal)? {
        WebSocketSignal(api: api) ?? EventStreamSignal(api: api, collections: link.collections)
    }
}
