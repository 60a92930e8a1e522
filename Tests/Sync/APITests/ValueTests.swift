import Foundation
import StrataSync
import Testing

@testable import StrataTestSupport

struct ValueTests {
    private struct Everything: SyncModel {
        enum Shape: Codable, Equatable {
            case dot
            case line(length: Double, ends: [Int?])
        }
        struct Nested: Codable, Equatable {
            var when = Date(timeIntervalSinceReferenceDate: 0)
            var byID: [UUID: Set<Int>] = [:]
            var link: URL?
            var shape = Shape.dot
        }

        var text = ""
        var whole = 0
        var real = 0.0
        var small: Float = 0
        var huge: UInt64 = 0
        var money: Decimal = 0
        var date = Date(timeIntervalSinceReferenceDate: 0)
        var id: UUID?
        var bytes = Data()
        var list: [String] = []
        var nested = Nested()

        static let collectionName = "every \"thing\""
        static let fields: [Field<Self>] = [
            Field("te'xt", \.text), Field("whole", \.whole), Field("real", \.real, .indexed), Field("small", \.small),
            Field("huge", \.huge), Field("money", \.money), Field("date", \.date), Field("id", \.id),
            Field("by tes", \.bytes), Field("list", \.list), Field("nested", \.nested),
        ]
    }

    private let folder = TemporaryFolder()

    private static func values() -> [Everything] {
        var random = SeededRandom(seed: 1)
        return (0..<60).map { _ in
            let ordinary = Double.random(in: -9...9, using: &random)
            let real = random.pick([Double.infinity, -Double.infinity, Double.leastNonzeroMagnitude, 0, ordinary])
            let date = Date(timeIntervalSinceReferenceDate: .random(in: -1e9...1e9, using: &random))
            return Everything(
                text: random.text() + random.pick(["", " ", "\0x"]), whole: random.pick([.min, .max, -1, 9, 10]),
                real: real,
                small: .random(in: -1...1, using: &random), huge: random.next(),
                money: Decimal(string: "\(random.number(-99...99)).07")!, date: date, id: random.pick([nil, UUID()]),
                bytes: Data(random.text().utf8), list: ["b", random.text(), "b", "a"],
                nested: .init(
                    when: date, byID: [UUID(): [1, 2, 3], UUID(): []], link: URL(string: "https://a.test/?q=1"),
                    shape: random.pick([.dot, .line(length: real, ends: [nil, 1])])))
        }
    }

    @Test func valuesComeBackAsTheyWereGivenAfterARestartAndASync() async throws {
        let (server, values) = (InMemoryRemote<Everything>(), Self.values())
        try await folder.store(server).add(contentsOf: values)
        let store = try folder.store(server)
        #expect(try await store.fetch(Query<Everything>()).map(\.value) == values)
        try await store.sync()
        #expect(await server.records.map(\.value) == values)
        #expect(try await store.fetch(Query<Everything>()).map(\.value) == values)
        #expect(try await store.sync().received == 0)
    }

    @Test func sortsAndComparisonsAgreeWithSwift() async throws {
        let values = Self.values()
        let store = try folder.store(InMemoryRemote(values))
        try await store.sync()
        func check<Value: Comparable & Sendable>(_ path: KeyPath<Everything, Value>) async throws {
            let all = values.map { $0[keyPath: path] }.sorted()
            func read(_ query: Query<Everything>) async throws -> [Value] {
                try await store.fetch(query).map { $0.value[keyPath: path] }
            }
            #expect(try await read(Query().sorted(by: path)) == all)
            #expect(try await read(Query().sorted(by: path, descending: true).limit(5)) == all.suffix(5).reversed())
            #expect(try await read(Query(path < all[30]).sorted(by: path)) == all.filter { $0 < all[30] })
            #expect(try await store.count(Query(path >= all[30])) == all.count { $0 >= all[30] })
            #expect(try await store.count(Query(path == all[30])) == all.count { $0 == all[30] })
        }
        try await check(\.whole)
        try await check(\.real)
        try await check(\.small)
        try await check(\.huge)
        try await check(\.money)
        try await check(\.date)
        try await check(\.nested.when)
    }

    @Test func queriesHandleTextsOptionalsEnumsAndClosures() async throws {
        let device = try Device([
            Ticket(title: "b", estimate: 2, priority: .high), Ticket(title: "B ", isOpen: false, priority: .low),
            Ticket(title: "%", estimate: 10, marks: [7]),
        ])
        try await device.store.sync()
        func titles(_ query: Query<Ticket>) async throws -> [String] {
            try await device.store.fetch(query).map(\.title)
        }
        #expect(try await titles(Query(\.title == "b")) == ["b"])
        #expect(try await titles(Query(\.isOpen == true).sorted(by: \.title)) == ["%", "b"])
        #expect(try await titles(Query(\.estimate == nil)) == ["B "])
        #expect(try await titles(Query(\.estimate != 2)) == ["B ", "%"])
        #expect(try await titles(Query(\.estimate < 5)) == ["b"])
        #expect(try await titles(Query().sorted(by: \.estimate)) == ["B ", "b", "%"])
        #expect(try await titles(Query().sorted(by: \.priority)) == ["B ", "%", "b"])
        #expect(try await titles(Query(\.priority > .low, \.priority != .high)) == ["%"])
        #expect(
            try await titles(Query().sorted(by: \.isOpen).sorted(by: \.title, descending: true)) == ["B ", "b", "%"])
        #expect(try await titles(Query().filter { $0.marks.contains(7) }.limit(1)) == ["%"])
        #expect(try await titles(Query().limit(0)) == [])
    }

    @Test(arguments: ["real", "small", "nested"])
    func notANumberIsRefusedAndNothingIsWritten(field: String) async throws {
        let store = try folder.store(InMemoryRemote<Everything>())
        var bad = Everything()
        if field == "real" { bad.real = .nan }
        if field == "small" { bad.small = .nan }
        if field == "nested" { bad.nested.shape = .line(length: .nan, ends: []) }
        await #expect(throws: SyncStoreError.invalidValue(field: field, reason: "It is not a number (NaN).")) {
            try await store.add(contentsOf: [Everything(), bad])
        }
        #expect(try await store.status().unsentWrites == 0)
    }

    @Test func aRecordThatCannotBeStoredIsReportedAndTheOthersAreKept() async throws {
        let device = try Device([Ticket(title: "bad", estimate: .nan), Ticket(title: "good")])
        await #expect(throws: SyncStoreError.badReply("These records cannot be fetched or stored: 1 (estimate).")) {
            try await device.store.sync()
        }
        #expect(try await device.store.fetch(Query<Ticket>()).map(\.title) == ["good"])
    }
}
