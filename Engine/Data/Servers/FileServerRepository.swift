package import EngineDomain
import Foundation
import StrataData
package import StrataDomain
package import StrataEndpoints
package import StrataInfrastructure
import StrataSyncSQLite

/// The named servers, in a JSON file that users may edit.
package struct FileServerRepository: ServerRepository {
    private let folders: Folders
    private let secrets: SecretStore
    private let backends: [any AuthEndpoints]
    private let counters: [LocalFiles.Counter]
    private var path: String { folders.config + "/servers.json" }

    package init(folders: Folders, secrets: SecretStore, backends: [any AuthEndpoints], counters: [LocalFiles.Counter])
    {
        self.folders = folders
        self.secrets = secrets
        self.backends = backends
        self.counters = counters
    }

    package func list() throws(AppError) -> ServerList {
        guard let data = try storing({ () throws(StorageError) in try Files.readIfPresent(path) }) else {
            return ServerList()
        }
        let record: ConfigurationRecord
        do { record = try JSONDecoder().decode(ConfigurationRecord.self, from: data) } catch {
            throw mistake(at: error.fieldPath ?? data.placeOfSyntaxError)
        }
        let list = record.list
        for server in list.servers {
            if server.name == ServerProfile.demo.name { throw mistake(at: "servers.\(server.name)") }
            if let error = mistakes(in: server).first {
                throw mistake(at: "servers.\(server.name).\(error.field)")
            }
        }
        guard ([nil, ServerProfile.demo.name] + list.servers.map(\.name)).contains(list.current) else {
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

    package func errors(in server: ServerProfile) -> [FieldError] {
        Validation { form in
            form.add(mistakes(in: server))
            let acceptsOAuth = backends.first { $0.name == server.api }?.acceptsOAuthTokens ?? true
            form.require(acceptsOAuth || server.settings["oauth"] == nil, "oauth", else: .input(.notForAPI(server.api)))
        }.errors
    }

    /// The errors that make the whole file unusable. A problem that only stops one server from signing in is not
    /// included, so that the other servers can still be used.
    private func mistakes(in server: ServerProfile) -> [FieldError] {
        let apis = backends.map(\.name)
        return Validation { form in
            form.add(server.settingsErrors + server.oauthErrors)
            form.require(apis.contains(server.api), "api", else: .notOneOf(apis))
            form.require(server.headerNames.allSatisfy(\.isPlainName), "header", else: .input(.notAHeader))
        }.errors
    }

    package func headers(for server: ServerProfile) throws(StorageError) -> [String: Secret] {
        var headers: [String: Secret] = [:]
        for name in server.headerNames { headers[name] = try secrets.read(path(ofHeader: name, for: server)) }
        return headers
    }

    package func clientSecret(for server: ServerProfile) throws(StorageError) -> Secret? {
        guard server.settings["client_secret"] != nil else { return nil }
        return try secrets.read(path(ofHeader: ServerProfile.clientSecretName, for: server))
    }

    package func setSecret(_ name: String, to value: Password?, for server: ServerProfile) throws(AppError) {
        let path = path(ofHeader: name, for: server)
        try storing { () throws(StorageError) in
            if let value { try secrets.write(Secret(value.revealed), to: path) } else { try secrets.remove(path) }
        }
    }

    package func data(of server: ServerProfile) -> any LocalData {
        let own = ServerFolders(server, in: folders)
        return LocalFiles(server: own, session: SessionFiles(folder: own.data, secrets: secrets), counters: counters)
    }

    /// Skips an outbox that cannot be read. Any command that uses that outbox's server reports the error.
    package func unsentWrites(besides servers: [ServerProfile]) -> [StrandedWrites] {
        let root = folders.data + "/servers"
        let others = Set(Files.names(in: root)).subtracting(servers.map { ServerFolders($0, in: folders).name })
        let accounts = others.sorted().flatMap { name in
            Files.names(in: "\(root)/\(name)/accounts").map { "\(root)/\(name)/accounts/\($0)" }
        }
        return accounts.compactMap { folder in
            let count = counters.compactMap { try? $0.count(folder) }.reduce(0, +)
            return count == 0 ? nil : StrandedWrites(url: AccountDatabase.serverURL(in: folder), count: count)
        }
    }

    private func path(ofHeader name: String, for server: ServerProfile) -> String {
        ServerFolders(server, in: folders).data + "/headers/" + Digest.name(for: "\(server.name) \(name.lowercased())")
    }

    private func mistake(at place: String) -> AppError { .engine(.misconfigured(place: place, path: path)) }
}

private struct ConfigurationRecord: Codable {
    struct Server: Codable {
        let url: String
        let api, ca, pin, oauth, clientID, scope, audience: String?
        let allowHTTP, hasClientSecret: Bool?
        let headers: [String]?

        enum CodingKeys: String, CodingKey, CaseIterable {
            case url, api, ca, pin, headers, oauth, scope, audience
            case hasClientSecret = "has_client_secret"
            case clientID = "client_id"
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
                url: server.url ?? "", api: server.api, ca: server.settings["ca"], pin: server.settings["pin"],
                oauth: server.settings["oauth"], clientID: server.settings["client_id"],
                scope: server.settings["scope"], audience: server.settings["audience"],
                allowHTTP: server.settings["allow_http"].map { _ in true },
                hasClientSecret: server.settings["client_secret"].map { _ in true },
                headers: server.headerNames.isEmpty ? nil : server.headerNames)
        }
    }

    /// Rejects unknown JSON keys, because a misspelled `pin` would otherwise silently turn off certificate pinning.
    init(from decoder: any Decoder) throws {
        try decoder.refuseKeys(besides: CodingKeys.self)
        let fields = try decoder.container(keyedBy: CodingKeys.self)
        current = try fields.decodeIfPresent(String.self, forKey: .current)
        servers = try fields.decode([String: Server].self, forKey: .servers)
        let each = try fields.nestedContainer(keyedBy: AnyKey.self, forKey: .servers)
        for name in each.allKeys { try each.superDecoder(forKey: name).refuseKeys(besides: Server.CodingKeys.self) }
    }

    var list: ServerList {
        let profiles = servers.sorted { $0.key < $1.key }.map { name, server in
            let settings = [
                "ca": server.ca, "pin": server.pin, "allow_http": server.allowHTTP == true ? "" : nil,
                "oauth": server.oauth, "client_id": server.clientID, "scope": server.scope,
                "audience": server.audience, "client_secret": server.hasClientSecret == true ? "" : nil,
            ]
            return ServerProfile(
                name: name, url: server.url, api: server.api ?? ServerProfile.demo.api,
                settings: settings.compactMapValues { $0 },
                headerNames: server.headers ?? [])
        }
        return ServerList(servers: profiles, current: current)
    }
}

extension Decoder {
    fileprivate func refuseKeys<Keys: CodingKey>(besides _: Keys.Type) throws {
        let fields = try container(keyedBy: AnyKey.self)
        if let key = fields.allKeys.first(where: { Keys(stringValue: $0.stringValue) == nil }) {
            throw try fields.superDecoder(forKey: key).unusableValue
        }
    }
}

extension Data {
    /// Finds the line of a JSON syntax error, which `JSONDecoder` does not report. It is the first line after which no
    /// closing brackets can complete the text to valid JSON.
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
