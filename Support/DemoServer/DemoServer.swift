public import StrataInfrastructure

/// A small, real HTTP server for the API in docs/openapi.yaml. The server listens on loopback only. It shares no model
/// types with the client, so the two work together only if they agree on the HTTP API.
public final class DemoServer: Sendable {
    /// How the server is run. The mode decides who may call the server, and how long its simulated faults last.
    public enum Mode: Sendable {
        /// The server runs inside the shell's process. It answers only requests that include `key`, because other users
        /// of the machine can reach loopback too. Faults are stored, so that one command can set a fault for the next.
        case builtIn(key: Secret)
        /// The server runs as a separate program. Faults are forgotten when it stops.
        case standalone(allowsFaults: Bool)
    }

    /// The sample data of the demo account: a catalogue of items, and any records that refer to them.
    package struct Samples: Sendable {
        package typealias Row = (table: String, values: [String: DemoValue])
        package static let items = Samples { _ in [] }

        let others: @Sendable (_ itemIDs: [String]) -> [Row]

        /// `others` returns the other records, oldest first.
        package init(others: @escaping @Sendable (_ itemIDs: [String]) -> [Row]) { self.others = others }
    }

    /// The reasons why the server may fail to start.
    public enum Failure: Error {
        case storage(StorageError)
        case portUnavailable
    }

    /// The header that holds the access key of the built-in server.
    public static let keyHeader = "X-Demo-Key"
    /// The base URL of the API, including the port that the server listens on.
    public let url: String
    private let web: WebServer
    private let events: Events

    /// Starts the server. Port 0 picks a free port. Several processes may use the same folder at once.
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
        // Each open connection occupies one thread.
        guard let web = WebServer(port: port, threads: mode.key == nil ? 160 : 32, router: router) else {
            throw .portUnavailable
        }
        self.web = web
        url = "http://127.0.0.1:\(web.port)/" + Router.base.joined(separator: "/")
    }

    /// Stopping takes up to two seconds. A process that is about to exit can skip this call, because every write is
    /// already on disk.
    public func stop() {
        events.stop()
        web.stop()
    }
}

extension DemoServer.Mode {
    var key: Secret? { if case .builtIn(let key) = self { key } else { nil } }
    var allowsFaults: Bool { if case .standalone(let allowsFaults) = self { allowsFaults } else { true } }
}
