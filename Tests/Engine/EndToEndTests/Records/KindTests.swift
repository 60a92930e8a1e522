import EngineDomain
import EngineRoot
import EngineTesting
import Foundation
import StrataDemoServer
import StrataDomain
import StrataInfrastructure
import Testing

@testable import EngineShell
@testable import StrataTestSupport

/// Every kind of field, on every backend.
@MainActor
struct KindTests {
    /// What is typed for an add, what it reads as, what an edit types, and what that reads as.
    private static let table: [(field: String, first: String, read: String, second: String, reread: String)] = [
        ("notes", "a\n b", "a\n b", "", ""), ("count", "-7", "-7", "1,200,000", "1200000"),
        ("cost", "4.5", "4.50", "0", "0.00"), ("done", "y", "yes", "no", "no"),
        ("size", "LARGE", "large", "small", "small"),
        ("tags", "b,a", "b, a", "", ""), ("day", "2027-01-05", "2027-01-05", "", ""),
        ("due", "2027-01-05 09:30+01:00", "2027-01-05T08:30:00Z", "1969-12-31 23:59:59Z", "1969-12-31T23:59:59Z"),
        ("weight", "0.125", "0.125", "-999999999.999", "-999999999.999"), ("code", "ab", "AB", "", ""),
        ("main", "Red", "Red", "Blue", "Blue"), ("badges", "Red,Green", "Green, Red", "", ""),
    ]

    private let folder = TemporaryFolder()

    private func start(_ api: String) async throws -> RealServer {
        if api == "django" {
            let site = try await DjangoSite(tokenSeconds: 300, app: ("kinds", Kinds.djangoApp))
            return RealServer(api: api, url: site.url, loginName: "demo", process: site)
        }
        if api == "pocketbase" {
            let site = try await PocketBaseSite(migration: Kinds.pocketBaseMigration)
            return RealServer(api: api, url: site.url, loginName: "demo@example.com", process: site)
        }
        let server = try DemoServer(
            folder: folder.path, mode: .standalone(allowsFaults: false), tables: Kinds.app.demoTables,
            samples: nil)
        return RealServer(api: api, url: server.url, loginName: "demo@example.com", process: Stopping(server))
    }

    private final class Stopping {
        let server: DemoServer
        init(_ server: DemoServer) { self.server = server }
        deinit { onOwnThread(server.stop) }
    }

    private func machine(_ name: String, on server: RealServer) async throws -> (online: UseCases, offline: UseCases) {
        let root = Strata(Kinds.app, transport: CurlTransport(), environment: ["KINDS_HOME": folder.path + "/" + name])
        let profile = ServerProfile(name: "it", url: server.url, api: server.api)
        _ = try await root.useCases(for: profile).login.login(
            name: server.loginName, password: Password("demo-password"))
        return (try root.useCases(for: profile, mode: .never), try root.useCases(for: profile, mode: .always))
    }

    private func sync(_ machines: UseCases...) async throws {
        for machine in machines {
            let report = try await machine.sync.sync()
            try #require(report.problem == nil && report.left == 0, "\(report)")
        }
    }

    private func all(_ machine: UseCases) async throws -> [Record<Kinds>] {
        try await machine[Kinds.self].page(of: Query().sorted(by: \.name)).value.elements
    }

    private func texts(of record: Record<Kinds>) -> [String] {
        Self.table.map { row in
            record.referenceTitles[row.field] ?? record.erased.fields.text(of: Kinds.schema.field(row.field)!)
        }
    }

    @Test(arguments: RealServer.apis)
    func eachIsAddedOfflineSyncedMergedExportedAndImported(api: String) async throws {
        let server = try await start(api)
        let (mine, theirs) = (try await machine("mine", on: server), try await machine("theirs", on: server))
        try await sync(mine.online)
        for name in ["Red", "Green", "Blue"] { _ = try await mine.offline[Badge.self].add { $0.name = name } }
        let typed = Dictionary(uniqueKeysWithValues: Self.table.map { ($0.field, $0.first) } + [("name", "One")])
        _ = try await mine.offline[Kinds.self].add(typed)
        try await sync(mine.online, theirs.online)
        let added = try #require(try await all(theirs.offline).first)
        #expect(texts(of: added) == Self.table.map(\.read))

        let files = FileFormat.allCases.map { (format: $0, path: "\(folder.path)/out.\($0)") }
        for (format, path) in files {
            let columns = ExportSelection(columns: Kinds.schema.fields.map(\.name))
            _ = try await mine.online.exporting.export("kinds", to: path, format: format, selection: columns)
        }
        for (format, path) in files {
            var options = ImportOptions()
            (options.collection, options.format, options.fixed) = ("kinds", format, ["name": "Two \(format)"])
            #expect(try await mine.online.importing.run(mine.online.importing.plan(path, options)).problem == nil)
        }
        let imported = try await all(mine.online)
        #expect(imported.count == 1 + FileFormat.allCases.count)
        for record in imported { #expect(texts(of: record) == Self.table.map(\.read), "\(record.fields.name)") }

        // Each machine edits every other field.
        for (half, machine) in [mine, theirs].enumerated() {
            let rows = Self.table.enumerated().filter { $0.offset % 2 == half }.map { ($1.field, $1.second) }
            _ = try await machine.offline[Kinds.self].edit(
                added.id, shown: added, Dictionary(uniqueKeysWithValues: rows))
        }
        try await sync(mine.online, theirs.online, mine.online)
        #expect(try await all(mine.offline).prefix(1).map(texts) == [Self.table.map(\.reread)])

        #expect(try await theirs.online.undo.run(theirs.online.undo.plan()).problem == nil)
        let half = Self.table.enumerated().map { $0 % 2 == 0 ? $1.reread : $1.read }
        #expect(try await all(theirs.online).prefix(1).map(texts) == [half])

        _ = try await mine.offline[Kinds.self].edit(added.id, shown: nil, ["badges+": "Blue"])
        _ = try await theirs.online[Kinds.self].edit(added.id, shown: nil, ["badges-": "Red"])
        try await sync(mine.online)
        #expect(try await all(theirs.online).first?.referenceTitles["badges"] == "Blue, Green", "Sets are merged")
        withExtendedLifetime(server) {}
    }

    @Test(arguments: RealServer.apis)
    func theBackendKeepsTheContract(api: String) async throws {
        let server = try await start(api)
        try await BackendContract<Badge>(
            Kinds.app, on: ServerProfile(name: "it", url: server.url, api: api), name: server.loginName,
            password: "demo-password"
        ) { $0.name = "Badge \($1)" }.check()
        withExtendedLifetime(server) {}
    }

    @Test func typedQueriesAreAnsweredFromTheCopy() async throws {
        let server = try await start("reference")
        let app = try await machine("mine", on: server).online
        let red = try #require(try await app[Badge.self].add { $0.name = "Red" }.record)
        for (name, weight, hour) in [("a", "-3.5", 20), ("b", "0.125", 5), ("c", "0.125", 6)] {
            _ = try await app[Kinds.self].add {
                ($0.name, $0.weight) = (name, Decimal(string: weight)!)
                $0.due = Date(timeIntervalSince1970: Double(hour) * 3_600)
                if name != "b" { $0.badges = [Reference(red.id)] }
            }
        }
        func names(_ query: Query<Kinds>) async throws -> String {
            try await app[Kinds.self].page(of: query).value.elements.map(\.fields.name).joined()
        }
        #expect(try await names(Query().sorted(by: \.due)) == "bca")
        #expect(try await names(Query().sorted(by: \.weight, \.due, descending: true)) == "cba")
        #expect(try await names(Query(\.weight > 0, .has(\.badges, red.id))) == "c")
        #expect(try await names(Query(\.due < Date(timeIntervalSince1970: 6 * 3_600))) == "b")
        withExtendedLifetime(server) {}
    }

    @Test func anActionWaitsOfflineAndLeavesByItsOwnRoute() async throws {
        let server = try await start("reference")
        let mine = try await machine("mine", on: server)
        let finish = RecordAction<Kinds>("finish") { $0.done = true }
        let added = try #require(try await mine.offline[Kinds.self].add { $0.name = "One" }.record)
        #expect(
            try await mine.offline[Kinds.self].perform(finish, on: added.id, shown: added).record?.fields.done == true)
        try await sync(mine.online)
        #expect(try await mine.online[Kinds.self].perform(finish, on: added.id, shown: nil).status == .unchanged)
        #expect(try await all(mine.online).map(\.fields.done) == [true])
        #expect(try folder.read("mine/state/kinds.log").matches(of: /POST \S+\/kinds\/\w+\/finish/).count == 1)
        withExtendedLifetime(server) {}
    }

    @Test(arguments: RealServer.apis)
    func aQueuedDeleteDoesNotStripAReferenceThatAColleagueHasAddedSince(api: String) async throws {
        let server = try await start(api)
        let (mine, theirs) = (try await machine("mine", on: server), try await machine("theirs", on: server))
        let red = try #require(try await mine.online[Badge.self].add { $0.name = "Red" }.record)
        _ = try await mine.offline[Badge.self].delete(red)
        _ = try await theirs.online[Kinds.self].add(["name": "One", "badges": "Red"])

        #expect(
            try await mine.online.sync.sync().problem
                == .engine(.parked(entry: 2, reason: .conflict(.inUse(title: "Red")))))
        #expect(try await all(theirs.online).map { $0.referenceTitles["badges"] } == ["Red"])
        withExtendedLifetime(server) {}
    }
}
