import DataLayer
import Domain

extension Wiring {
    var watch: any WatchUseCase { DefaultWatchUseCase(engine: engine, signal: WebSocketSignal(api: api)) }
}
