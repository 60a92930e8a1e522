import StrataInfrastructure

/// Handles each request: checks the built-in server's access key, applies any simulated fault, and calls the route.
struct Router: Sendable {
    enum Outcome {
        case handled
        /// Tells civetweb, the C web server, to upgrade the connection to a WebSocket.
        case upgrade
    }

    static let base = ["api", "v1"]
    let store: Store
    let faults: Faults
    let events: Events
    let mode: DemoServer.Mode

    func handle(_ exchange: Exchange) -> Outcome {
        do throws(Problem) {
            if let key = mode.key, exchange.header(DemoServer.keyHeader) != key.revealed {
                throw Problem(403, "This server belongs to one run of the shell.")
            }
            guard exchange.path.starts(with: Self.base) else { throw Problem(404) }
            let route = Array(exchange.path.dropFirst(Self.base.count))
            let fault = mode.allowsFaults && route != ["faults"] ? try faults.take(for: exchange) : nil
            if try fault?.letsThrough(exchange, accounts: Accounts(store: store)) == false { return .handled }
            if route == ["events"], exchange.method == "GET" { return try upgrade(exchange, under: fault) }
            let reply = answer(exchange, from: methods(at: route, for: exchange))
            if exchange.method != "GET" { events.noteChange() }
            if let fault { fault.send(reply, on: exchange) } else { exchange.send(reply) }
        } catch { exchange.send(error.reply) }
        return .handled
    }

    private func upgrade(_ exchange: Exchange, under fault: Fault?) throws(Problem) -> Outcome {
        let session = try Accounts(store: store).session(of: exchange)
        guard exchange.header("Upgrade")?.lowercased() == "websocket" else { throw Problem(426) }
        if let fault, fault.spoilsReply {
            fault.send(.noContent, on: exchange)
            return .handled
        }
        try events.expect(exchange.socket, of: session)
        return .upgrade
    }

    /// A batch may contain only requests that create, update or delete records.
    private func batch(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        let hasFaults = try faults.areSet()
        return try Batch.run(exchange, in: store) { part in
            if hasFaults, (try? faults.take(for: part)) != nil { return Problem(500, "A fault was set.").reply }
            guard part.path.count <= 2, let collection = DemoTable.named(part.path[0], in: store.collections) else {
                return Problem(404).reply
            }
            let records = RecordRoutes(store: store, collection: collection, id: part.path.last ?? "")
            do throws(Problem) {
                switch (part.method, part.path.count) {
                case ("POST", 1): return try records.create(part, session)
                case ("PATCH", 2): return try records.update(part, session)
                case ("DELETE", 2): return try records.delete(part, session)
                default: throw Problem(405)
                }
            } catch { return error.reply }
        }
    }

    private func answer(_ exchange: Exchange, from methods: [String: Handler]) -> Reply {
        do throws(Problem) {
            guard !methods.isEmpty else { throw Problem(404) }
            if let handler = methods[exchange.method] { return try handler() }
            var refusal = Problem(405)
            refusal.headers["Allow"] = methods.keys.sorted().joined(separator: ", ")
            throw refusal
        } catch { return error.reply }
    }

    private typealias Handler = () throws(Problem) -> Reply

    private func methods(at route: [String], for exchange: Exchange) -> [String: Handler] {
        let accounts = Accounts(store: store)
        let id = route.count > 1 ? route[1] : ""
        func open(_ handler: @escaping (Exchange) throws(Problem) -> Reply) -> Handler {
            { () throws(Problem) in try handler(exchange) }
        }
        func signedIn(_ handler: @escaping (Exchange, Session) throws(Problem) -> Reply) -> Handler {
            { () throws(Problem) in try handler(exchange, try accounts.session(of: exchange)) }
        }

        switch route {
        case ["health"]: return ["GET": { .json(["status": .string("ok")]) }]
        case ["auth", "register"]: return ["POST": open(accounts.register)]
        case ["auth", "login"]: return ["POST": open(accounts.login)]
        case ["auth", "refresh"]: return ["POST": open(accounts.refresh)]
        case ["auth", "logout"]: return ["POST": open(accounts.logout)]
        case ["users", "me", "password"]: return ["POST": signedIn(accounts.changePassword)]
        case ["users", "me"]:
            return ["GET": signedIn(Profiles(store: store).own), "PATCH": signedIn(Profiles(store: store).update)]
        case ["users", id]: return ["GET": signedIn { _, _ throws(Problem) in try Profiles(store: store).show(id) }]
        case ["batch"]: return ["POST": signedIn(batch)]
        case ["events"]: return ["GET": { Problem(426).reply }]
        case ["faults"] where mode.allowsFaults:
            return ["GET": faults.list, "POST": open(faults.add), "DELETE": faults.clear]
        default: break
        }

        // `/search` and `/feed` use the first collection. `/search/NAME` and `/feed/NAME` use the named one.
        let isList = ["search", "feed"].contains(route.first)
        guard
            let collection = isList && route.count == 1
                ? store.collections.first : DemoTable.named(isList ? id : route.first ?? "", in: store.collections)
        else { return [:] }
        let lists = Lists(store: store, collection: collection)
        let records = RecordRoutes(store: store, collection: collection, id: id)
        switch route {
        case ["search"], ["search", collection.name]: return ["GET": signedIn(lists.search)]
        case ["feed"], ["feed", collection.name]: return ["GET": signedIn(lists.feed)]
        case [collection.name]: return ["GET": signedIn(lists.list), "POST": signedIn(records.create)]
        case [collection.name, id]:
            return [
                "GET": signedIn(records.show), "PATCH": signedIn(records.update), "DELETE": signedIn(records.delete),
            ]
        case [collection.name, id, "image"] where collection.hasPictures:
            return ["GET": signedIn(records.picture), "POST": signedIn(records.upload)]
        // A custom action, such as `POST /tasks/ID/complete`. This server has no business rules, so it treats the body
        // as an ordinary update.
        case _ where !isList && route.count == 3 && route[2] != "image" && exchange.method == "POST":
            return ["POST": signedIn(records.update)]
        default: return [:]
        }
    }
}
