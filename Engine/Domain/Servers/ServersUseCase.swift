/// The user's named servers, and the one that is used when none is asked for.
public struct ServerList: Equatable, Sendable {
    /// The servers, in the order in which they were added.
    public var servers: [ServerProfile]
    /// The name of the server in use. In the stored list, nil means the built-in server.
    public var current: String?

    /// With no arguments, it is the list of a user who has added no server.
    public init(servers: [ServerProfile] = [], current: String? = nil) {
        self.servers = servers
        self.current = current
    }
}

/// Unsent writes for a URL that no named server has, as after an edit of `servers.json`.
public struct StrandedWrites: Equatable, Sendable {
    /// The URL that the writes are for. Nil if they were stored by an earlier version, which did not record the URL.
    public let url: String?
    /// The number of unsent writes in one account's outbox.
    public let count: Int

    /// A `ServerRepository` creates one value for each outbox that has such writes.
    public init(url: String?, count: Int) {
        self.url = url
        self.count = count
    }
}

/// The named servers, and what is stored for each. Each method that throws, throws `storage`.
public protocol ServerRepository: Sendable {
    /// - Returns: The servers that the user has added, and the current one.
    func list() throws(AppError) -> ServerList
    /// Changes the list under a lock. A list that cannot be read is never overwritten.
    func update(_ change: (inout ServerList) throws(AppError) -> Void) throws(AppError)
    /// - Returns: What is wrong with the server's URL, API, settings and header names.
    func errors(in server: ServerProfile) -> [FieldError]
    /// Stores the value of one of the server's `secretNames`. A nil value removes the secret.
    func setSecret(_ name: String, to value: Password?, for server: ServerProfile) throws(AppError)
    /// - Returns: The sign-in and what is stored for all the server's accounts.
    func data(of server: ServerProfile) -> any LocalData
    /// - Returns: The unsent writes that are stored for any server except these.
    func unsentWrites(besides servers: [ServerProfile]) -> [StrandedWrites]
}

/// Chooses, adds and removes servers. Each method may throw `storage`.
public protocol ServersUseCase: Sendable {
    /// - Returns: The list, with the built-in server first and `current` always set.
    func list() throws(AppError) -> ServerList
    /// - Returns: The server with this name or URL, or the current server if `choice` is nil.
    /// - Throws: `notFound`, or `invalidInput` for a URL that cannot be used.
    func server(_ choice: String?) throws(AppError) -> ServerProfile
    /// - Returns: What is wrong with a new server, apart from its name and its headers' values.
    func errors(in server: ServerProfile) -> [FieldError]
    /// - Parameter headers: The value of each of the server's `secretNames`.
    /// - Throws: `invalidInput`.
    func add(_ server: ServerProfile, headers: [String: Password]) throws(AppError)
    /// - Throws: `notFound`.
    func use(_ name: String) throws(AppError)
    /// - Throws: `notFound`, or `EngineError.unsentWrites` if there are unsent writes and `discardingUnsent` is false.
    func remove(_ name: String, discardingUnsent: Bool) throws(AppError)
    /// - Returns: The unsent writes that belong neither to a named server nor to the `current` server.
    func strandedWrites(besides current: ServerProfile) throws(AppError) -> [StrandedWrites]
}

/// Keeps server names unique, and never discards an unsent write unless the caller asks for that.
public struct DefaultServersUseCase: ServersUseCase {
    private let repository: any ServerRepository
    private let demo = ServerProfile.demo

    /// The repository holds only the servers that the user has added, not the built-in one.
    public init(repository: any ServerRepository) { self.repository = repository }

    /// Puts the built-in server first, and makes it current if no other is.
    public func list() throws(AppError) -> ServerList {
        let list = try repository.list()
        return ServerList(servers: [demo] + list.servers, current: list.current ?? demo.name)
    }

    /// A choice that contains a colon or a slash is treated as a URL, and the list of servers is then not read.
    public func server(_ choice: String?) throws(AppError) -> ServerProfile {
        // A URL works even when the list cannot be read.
        if let choice, choice.contains(":") || choice.contains("/") { return try .unnamed(choice) }
        let list = try list()
        if let named = list.servers.first(where: { $0.name == choice ?? list.current }) { return named }
        return try .unnamed(choice)
    }

    /// Writes are stored by URL, so when a server's URL is changed, its unsent writes stay under the old URL.
    public func strandedWrites(besides current: ServerProfile) throws(AppError) -> [StrandedWrites] {
        repository.unsentWrites(besides: try list().servers + [current])
    }

    /// Leaves the checks to the repository.
    public func errors(in server: ServerProfile) -> [FieldError] { repository.errors(in: server) }

    /// Keeps the headers' values as secrets. The new server does not become the current one.
    public func add(_ server: ServerProfile, headers: [String: Password]) throws(AppError) {
        try repository.update { list throws(AppError) in
            try validate { form in
                form.require(server.name.isPlainName, "name", else: .input(.notAName))
                form.require(!([demo] + list.servers).contains { $0.name == server.name }, "name", else: .taken)
                form.add(errors(in: server))
                for (name, value) in headers {
                    form.require(!value.revealed.isEmpty, name, else: .required)
                    form.require(!value.revealed.utf8.contains { $0 < 0x20 }, name, else: .input(.notAHeader))
                }
            }
            for (name, value) in headers { try repository.setSecret(name, to: value, for: server) }
            list.servers.append(server)
        }
    }

    /// Makes the named server the default for commands that do not name a server.
    public func use(_ name: String) throws(AppError) {
        try repository.update { list throws(AppError) in
            guard ([demo] + list.servers).contains(where: { $0.name == name }) else { throw .notFound(.server(name)) }
            list.current = name == demo.name ? nil : name
        }
    }

    /// Also erases the server's stored data, unless another name refers to the same server.
    public func remove(_ name: String, discardingUnsent: Bool) throws(AppError) {
        try repository.update { list throws(AppError) in
            guard let index = list.servers.firstIndex(where: { $0.name == name }) else {
                throw name == demo.name ? .invalid("name", .input(.builtIn)) : .notFound(.server(name))
            }
            let server = list.servers.remove(at: index)
            // Stored data belongs to the URL, and another name may still refer to that URL.
            if !list.servers.contains(where: { $0.identity == server.identity }) {
                try repository.data(of: server).erase(discardingUnsent: discardingUnsent) {}
            }
            for name in server.secretNames { try repository.setSecret(name, to: nil, for: server) }
            if list.current == name { list.current = nil }
        }
    }
}

extension String {
    /// Whether this is a valid name for a server or a header: up to 64 ASCII letters, digits, dots, dashes and
    /// underscores, starting with a letter or digit.
    public var isPlainName: Bool {
        first.map { $0.isLetter || $0.isNumber } == true && count <= 64
            && allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "-_.".contains($0)) }
    }
}
