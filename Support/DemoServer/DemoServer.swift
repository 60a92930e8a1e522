public import StrataInfrastructure

/// A small, real server for the API in docs/openapi.yaml. It listens on loopback only, and shares no type with the
/// client's layers, so that the two can only agree over the wire.
public final class DemoServer: Sendable {
    /// Where it runs, which decides who may call it and how long its faults last.
    public enum Mode: Sendable {
        /// Inside the shell. It answers only requests that carry `key`, since other users can reach loopback too.
        /// Its faults are stored, so that one command can set a fault for the next.
        case builtIn(key: Secret)
        /// On its own. Its faults end with it.
        case standalone(allowsFaults: Bool)
    }

    /// What the demo account starts with: a catalogue of items, and any records that refer to them.
    package struct Samples: Sendable {
        package typealias Row = (table: String, values: [String: DemoValue])
        package static let items = Samples { _ in [] }

        let others: @Sendable (_ itemIDs: [String]) -> [Row]

        /// `others` returns the other records, oldest first.
        package init(others: @escaping @Sendable (_ itemIDs: [String]) -> [Row]) { self.others = others }
    }

    /// Why it could not start.
    public enum Failure: Error {
        case storage(StorageError)
        case portUnavailable
    }

    /// The header in which a request carries the built-in server's key.
    public static let keyHeader = "X-Demo-Key"
    /// The API's base URL, with the port that it took.
    public let url: String
    private let web: WebServer
    private let events: Events

    /// Port 0 takes a free one. Several processes may use one folder at once.
    public convenience init(folder: String, port: Int = 0, mode: Mode) throws(Failure) {
        try self.init(folder: folder, port: port, mode: mode, tables: DemoTable.all, samples: .items)
    }

    package init(folder: String, port: Int = 0, mode: Mode, tables: [DemoTable], samples: Samples?) throws(Failure) {
        let store: Store
        let faults: Faults
        do {
            store = try Store(folder: folder, collections: tables, samples: samples)
            faults = try Faults(store: store, areStored: mode.key != nil)
        } catch { throw .storage(error) }
        events = Events(store: store, faults: faults)
        let router = Router(store: store, faults: faults, events: events, mode: mode)
        // Each open connection holds a thread.
        guard let web = WebServer(port: port, threads: mode.key == nil ? 160 : 32, router: router) else {
            throw .portUnavailable
        }
        self.web = web
        url = "http://127.0.0.1:\(web.port)/" + Router.base.joined(separator: "/")
    }

    /// Takes up to two seconds. A process that is about to exit need not call it: every write is on disk already.
    public func stop() {
        events.stop()
        web.stop()
    }
}

extension DemoServer.Mode {
    var key: Secret? { if case .builtIn(let key) = self { key } else { nil } }
    var allowsFaults: Bool { if case .standalone(let allowsFaults) = self { allowsFaults } else { true } }
}
