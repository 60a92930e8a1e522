import Foundation

/// Chooses, adds and removes servers.
public protocol ServersUseCase: Sendable {
    /// The APIs that this build speaks. The first is the default.
    var dialects: [String] { get }
    /// The built-in server comes first, and `current` is always set.
    func list() throws(AppError) -> ServerList
    /// The server that a name or a URL stands for or, with nil, the current one.
    func server(_ choice: String?) throws(AppError) -> ServerProfile
    func add(_ server: ServerProfile, headers: [String: Password]) throws(AppError)
    func use(_ name: String) throws(AppError)
    func remove(_ name: String, discardingUnsent: Bool) throws(AppError)
}

/// Keeps names unique, and never drops an unsent write unasked.
public struct NamedServers: ServersUseCase {
    public let dialects: [String]
    private let repository: any ServerRepository
    private var demo: ServerProfile { ServerProfile(name: ServerProfile.demoName, url: nil, dialect: dialects[0]) }

    public init(repository: any ServerRepository, dialects: [String]) {
        self.repository = repository
        self.dialects = dialects
    }

    public func list() throws(AppError) -> ServerList {
        do {
            let list = try repository.list()
            return ServerList(servers: [demo] + list.servers, current: list.current ?? demo.name)
        } catch { throw error.noted() }
    }

    public func server(_ choice: String?) throws(AppError) -> ServerProfile {
        if let choice, choice.contains(where: { $0 == ":" || $0 == "/" }) {
            let address = choice.split(separator: "/").dropFirst().first.map(String.init)
            let server = ServerProfile(name: address ?? choice, url: choice, dialect: dialects[0])
            let faults = server.faults(dialects: dialects)
            guard faults.isEmpty else { throw AppError.invalidInput(faults).noted() }
            return server
        }
        let list = try list()
        let name = choice ?? list.current ?? demo.name
        guard let server = list.servers.first(where: { $0.name == name }) else {
            throw AppError.notFound(.server(name)).noted()
        }
        return server
    }

    public func add(_ server: ServerProfile, headers: [String: Password]) throws(AppError) {
        try repository.update { list throws(AppError) in
            try validate { form in
                form.require(ServerProfile.isName(server.name), .name, else: .notAName)
                form.require(!([demo] + list.servers).contains { $0.name == server.name }, .name, else: .taken)
                for fault in server.faults(dialects: dialects) { form.require(false, fault.field, else: fault.reason) }
                for (name, value) in headers {
                    form.require(!value.revealed.isEmpty, Field(name), else: .required)
                    form.require(!value.revealed.utf8.contains { $0 < 0x20 }, Field(name), else: .notAHeader)
                }
            }
            for (name, value) in headers { try repository.setHeader(name, to: value, for: server) }
            list.servers.append(server)
        }
    }

    public func use(_ name: String) throws(AppError) {
        try repository.update { list throws(AppError) in
            guard ([demo] + list.servers).contains(where: { $0.name == name }) else {
                throw AppError.notFound(.server(name)).noted()
            }
            list.current = name == demo.name ? nil : name
        }
    }

    public func remove(_ name: String, discardingUnsent: Bool) throws(AppError) {
        do {
            try repository.update { list throws(AppError) in
                guard let index = list.servers.firstIndex(where: { $0.name == name }) else {
                    throw name == demo.name ? .invalid(.name, .builtIn) : .notFound(.server(name))
                }
                let server = list.servers.remove(at: index)
                let isShared = list.servers.contains { $0.identity == server.identity }
                try repository.withoutWriters(to: server) { () throws(AppError) in
                    let unsent = discardingUnsent || isShared ? 0 : try repository.unsentCount(for: server)
                    guard unsent == 0 else { throw .conflict(.unsentWrites(unsent)) }
                    try repository.erase(server, isShared: isShared)
                }
                if list.current == name { list.current = nil }
            }
        } catch { throw error.noted() }
    }
}

extension ServerProfile {
    /// What tokens and unsent writes belong to: the URL, however it is spelled, and never the name.
    public var identity: String {
        guard let url, let parts = URLComponents(string: url), let scheme = parts.scheme?.lowercased() else {
            return Self.demoName
        }
        let path = parts.percentEncodedPath.split(separator: "/").joined(separator: "/")
        return "\(scheme)://\(parts.host?.lowercased() ?? ""):\(parts.port ?? (scheme == "https" ? 443 : 80))/\(path)"
    }
}
