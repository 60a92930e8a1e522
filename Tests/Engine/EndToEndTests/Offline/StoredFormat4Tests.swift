import EngineDomain
import EngineEndpoints
import Foundation
import StrataComposition
import StrataDemoServer
import StrataDomain
import StrataInfrastructure
import Testing

@testable import EngineShell
@testable import StrataTestSupport

/// What version 0.3.0 stored opens whole. Its app had the shop's collections, and a field of every kind.
@MainActor
struct StoredFormat4Tests {
    private static let app = AppDefinition(
        name: "Strata", collections: AppDefinition.shop.collections + Kinds.app.collections)
    private static let everyKind = [
        "Two\nlines, 한글", "-7", "4.50", "yes", "large", #"a\,b, c"#, "2027-01-05", "2027-01-05T08:30:00Z", "0.125",
        "AB", "Red", "Green, Red",
    ]

    private func values(of record: Record<Kinds>) -> [String] {
        Kinds.schema.editableFields.dropFirst().map {
            record.referenceTitles[$0.name] ?? record.erased.fields.text(of: $0)
        }
    }

    @Test func everyWriteIsThereOfflineAndIsThenSentOnce() async throws {
        let folder = TemporaryFolder()
        try await Child(["tar", "-xzf", ReleasedHome.archive(format: 4), "-C", folder.path]).end()
        let server = try DemoServer(
            folder: folder.path + "/server/data/demo-server", mode: .standalone(allowsFaults: false),
            tables: Self.app.demoTables, samples: nil)
        defer { onOwnThread(server.stop) }
        let machine = try await ReleasedHome.machine(format: 4, signedInTo: server.url)
        let root = Strata(Self.app, transport: CurlTransport(), environment: ["STRATA_HOME": machine.home.path])
        let offline = try root.useCases(for: root.servers.server(nil), mode: .always)
        let online = try root.useCases(for: root.servers.server(nil), mode: .never)

        let lines = try await offline.outbox.lines()
        #expect(
            lines.map { "\($0.entry.state)".prefix { $0 != "(" } }
                == ["rejected", "conflict", "unknown", "unknown"] + Array(repeating: "queued", count: 7))
        #expect(lines.filter(\.isHeld).map(\.entry.number) == [17, 18, 19])
        let stored = try await offline[Kinds.self].page(of: Query().sorted(by: \.name)).value.elements
        #expect(stored.dropFirst().map(values) == Array(repeating: Self.everyKind, count: 5))

        #expect(try await online.sync.sync().left == 2)
        _ = try await online.outbox.retry(9)
        _ = try await online.outbox.resolve(10, for: .mine, except: [])
        #expect(try await online.sync.sync().left == 0)

        let saved = try await online[Kinds.self].page(of: Query().sorted(by: \.name)).value.elements
        #expect(saved.map(\.fields.name) == ["Arrived", "Clashing", "Edited", "Queued", "Rejected", "Unknown"])
        #expect(saved.dropFirst().map(values) == Array(repeating: Self.everyKind, count: 5))
        #expect(try await machine.prices() == ["A 11.00", "B 11.00", "C 11.00"])
        #expect(try await machine.succeed("orders list --columns customer,item,quantity").contains(/Queued +A +4/))
    }
}
