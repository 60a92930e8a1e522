import Domain
import Infrastructure

/// Tries the reads that the app needs, through the same code that the app uses.
struct ServerHealth: HealthRepository {
    let api: API

    func ping() async throws(AppError) { try await api.send(api.backend.health, to: .read()) }

    func checkRoutes() async -> [RouteCheck] {
        let backend = api.backend
        let items = backend.items(through: api)
        var checks: [RouteCheck] = []
        func check<Value>(_ route: String, _ read: () async throws(AppError) -> Value) async -> Value? {
            do {
                let value = try await read()
                checks.append(RouteCheck(route: route, problem: nil))
                return value
            } catch {
                checks.append(RouteCheck(route: route, problem: error))
                return nil
            }
        }

        await check(backend.health.route + " without a token", ping)
        // Every further route would only repeat that the server cannot be reached.
        if case .networkUnavailable = checks.first?.problem { return checks }
        let user = await check(backend.profile.route) { () async throws(AppError) in
            try await api.send(backend.profile, to: .read())
        }
        if let user, let endpoint = backend.user(withID: user.id) {
            _ = await check(endpoint.route) { () async throws(AppError) in try await api.send(endpoint, to: .read()) }
        }
        let page = await check(backend.itemRoutes.list) { () async throws(AppError) in
            try whole(try await items.items(matching: ItemQuery(), at: .number(1)))
        }
        if let id = page?.elements.first?.id {
            _ = await check(backend.itemRoutes.one) { () async throws(AppError) in try await items.item(withID: id) }
        }
        if backend.capabilities.has(.queries) {
            _ = await check("GET /search") { () async throws(AppError) in
                try whole(try await items.items(matching: ItemQuery(text: "a"), at: .number(1)))
            }
        }
        if backend.capabilities.has(.feed) {
            _ = await check("GET /feed") { () async throws(AppError) in
                try whole(try await items.changes(after: nil, limit: 20))
            }
            await check("GET /events") { () async throws(AppError) in try await openAndClose(items) }
        }
        return checks
    }

    private func whole<Element>(_ page: Page<Element>) throws(AppError) -> Page<Element> {
        if let row = page.unreadable.first { throw .decoding(.field(row.field)) }
        return page
    }

    private func openAndClose(_ items: any ItemRepository) async throws(AppError) {
        let (outcomes, report) = AsyncStream.makeStream(of: Result<Void, AppError>.self)
        let listening = Task {
            report.yield(
                await capture { () async throws(AppError) in try await items.listen { report.yield(.success(())) } })
        }
        defer { listening.cancel() }
        try (await outcomes.first { _ in true } ?? .failure(.cancelled)).get()
    }
}

extension Endpoint {
    fileprivate var route: String {
        switch location {
        case .path(let segments):
            "\(method.rawValue) \(segments.last == "" ? "" : "/")\(segments.joined(separator: "/"))"
        case .link(let link): "\(method.rawValue) \(link)"
        }
    }
}
