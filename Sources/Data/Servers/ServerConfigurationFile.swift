package import Domain
import Foundation
package import Infrastructure

/// The named servers, in a JSON file that users may edit.
package struct ServerConfigurationFile: ServerRepository {
    private let folders: Folders
    private let secrets: SecretStore
    private let dialects: [String]
    private var path: String { folders.config + "/servers.json" }

    package init(folders: Folders, secrets: SecretStore, dialects: [String]) {
        self.folders = folders
        self.secrets = secrets
        self.dialects = dialects
    }

    package func list() throws(AppError) -> ServerList {
        guard let data = try storing({ () throws(StorageError) in try Files.readIfPresent(path) }) else {
            return ServerList()
        }
        let record: ConfigurationRecord
        do { record = try JSONDecoder().decode(ConfigurationRecord.self, from: data) } catch {
            throw mistake(at: error.fieldPath ?? data.placeOfSyntaxError)
        }
        let list = record.list(defaultDialect: dialects[0])
        for server in list.servers {
            if server.name == ServerProfile.demoName { throw mistake(at: "servers.\(server.name)") }
            if let fault = server.faults(dialects: dialects).first {
                throw mistake(at: "servers.\(server.name).\(fault.field.name)")
            }
        }
        guard ([nil, ServerProfile.demoName] + list.servers.map(\.name)).contains(list.current) else {
            throw mistake(at: "current")
        }
        return list
    }

    package func update(_ change: (inout ServerList) throws(AppError) -> Void) throws(AppError) {
        let lock = try storing { () throws(StorageError) in try FileLock.acquireBriefly(folders.state + "/servers.lock")
        }
        defer { lock.release() }
        var list = try list()
        try change(&list)
        try storing { () throws(StorageError) in try StoredJSON.write(ConfigurationRecord(list), to: path) }
    }

    package func setHeader(_ name: String, to value: Password, for server: ServerProfile) throws(AppError) {
        try storing { () throws(StorageError) in
            try secrets.write(Secret(value.revealed), to: ServerFolders(server, in: folders).header(name, of: server))
        }
    }

    package func withoutWriters(to server: ServerProfile, _ work: () throws(AppError) -> Void) throws(AppError) {
        let path = ServerFolders(server, in: folders).writersLock
        let lock = try storing { () throws(StorageError) in try FileLock.acquireBriefly(path) }
        defer { lock.release() }
        try work()
    }

    package func unsentCount(for server: ServerProfile) throws(AppError) -> Int {
        let accounts = ServerFolders(server, in: folders).accounts
        var count = 0
        for path in Files.names(in: accounts).map({ "\(accounts)/\($0)/items.sqlite" }) where Files.exists(path) {
            count += try storing { () throws(StorageError) in
                try Database(path: path, migrations: StoreSchema.migrations).unsentCount()
            }
        }
        return count
    }

    package func erase(_ server: ServerProfile, isShared: Bool) throws(AppError) {
        let own = ServerFolders(server, in: folders)
        try storing { () throws(StorageError) in
            for name in server.headerNames { try secrets.remove(own.header(name, of: server)) }
            guard !isShared else { return }
            try SessionFiles(folder: own.data, secrets: secrets).end()
            try Files.remove(own.data)
            try Files.remove(own.cache)
        }
    }

    private func mistake(at place: String) -> AppError { .storage(.misconfigured(place: place), path: path) }
}

private struct ConfigurationRecord: Codable {
    struct Server: Codable {
        let url: String
        let api, ca, pin: String?
        let allowHTTP: Bool?
        let headers: [String]?

        enum CodingKeys: String, CodingKey, CaseIterable {
            case url, api, ca, pin, headers
            case allowHTTP = "allow_http"
        }
    }

    enum CodingKeys: String, CodingKey, CaseIterable {
        case current, servers
    }

    let current: String?
    let servers: [String: Server]

    init(_ list: ServerList) {
        current = list.current
        servers = list.servers.reduce(into: [:]) { servers, server in
            servers[server.name] = Server(
                url: server.url ?? "", api: server.dialect, ca: server.authorityFile, pin: server.pin,
                allowHTTP: server.allowsHTTP ? true : nil,
                headers: server.headerNames.isEmpty ? nil : server.headerNames)
        }
    }

    /// An unknown key is a mistake too: a misspelled `pin` would otherwise switch a check off without a word.
    init(from decoder: any Decoder) throws {
        try decoder.refuseKeys(besides: CodingKeys.self)
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        current = try fields.decodeIfPresent(String.self, forKey: .current)
        servers = try fields.decode([String: Server].self, forKey: .servers)
        let each = try fields.nestedContainer(keyedBy: AnyKey.self, forKey: .servers)
        for name in each.allKeys { try each.superDecoder(forKey: name).refuseKeys(besides: Server.CodingKeys.self) }
    }

    func list(defaultDialect: String) -> ServerList {
        let profiles = servers.sorted { $0.key < $1.key }.map { name, server in
            ServerProfile(
                name: name, url: server.url, dialect: server.api ?? defaultDialect, authorityFile: server.ca,
                pin: server.pin, allowsHTTP: server.allowHTTP ?? false, headerNames: server.headers ?? [])
        }
        return ServerList(servers: profiles, current: current)
    }
}

extension Decoder {
    fileprivate func refuseKeys<Keys: CodingKey>(besides _: Keys.Type) throws {
        let fields = try container(keyedBy: AnyKey.self)
        if let key = fields.allKeys.first(where: { Keys(stringValue: $0.stringValue) == nil }) {
            throw try fields.superDecoder(forKey: key).refusal
        }
    }
}

extension Data {
    /// The first line after which no ending could make this JSON. The decoder does not say where it stopped.
    fileprivate var placeOfSyntaxError: String {
        struct Anything: Decodable {}
        let endings = ["", "}", "}}", "}}}", "]}}}"].flatMap { [$0, "0" + $0, "{}" + $0] }
        let ends = (indices.filter { self[$0] == 0x0A } + [endIndex]).prefix(2_000)
        let broken = ends.firstIndex { end in
            endings.allSatisfy { (try? JSONDecoder().decode(Anything.self, from: self[..<end] + $0.utf8)) == nil }
        }
        return broken.map { "line \($0 + 1)" } ?? "its end"
    }
}
