import Foundation
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataShopDomain
@testable import StrataSyncSQLite
@testable import StrataTestSupport

/// What every outbox and stored copy must do. Domain's tests rely on the fake, so it is held to the same as SQLite.
struct StoreContract {
    enum Kind: CaseIterable { case sqlite, fake }

    let folder = TemporaryFolder()
    let item = ItemRecord.sample(version: 2)
    var lamp: AnyRecord { item.erased }

    private func store(_ kind: Kind) -> (outbox: any Outbox, copy: any StoredCopy, commands: any CommandLog) {
        let fake = FakeStore()
        let database = AccountDatabase(
            folder: folder.path, writersLock: folder.path + "/lock", schemas: [ItemFields.schema],
            idOrder: .asText
        ) { true }
        return kind == .fake
            ? (fake, fake.copy(of: ItemFields.schema), fake)
            : (database.outbox, database.copies[0], SQLiteCommandLog(database))
    }

    private func query(text: String? = nil, _ filters: [String: String?] = [:], sort: String? = nil) throws
        -> RecordQuery
    {
        var query = try ListInput(filters: filters.compactMapValues { $0 }, sort: sort).validated(
            for: ItemFields.schema
        ).query
        query.text = text
        return query
    }

    @Test(arguments: Kind.allCases)
    func anOldReplyReplacesNeitherAHigherVersionNorADeletion(kind: Kind) throws {
        let store = store(kind)
        try store.copy.apply([
            .upsert(lamp), .upsert(ItemRecord.sample(name: "Old", version: 1).erased), .delete(id: "2"),
            .upsert(ItemRecord.sample("2").erased),
        ])
        #expect(try store.copy.page(1, of: query()).elements == [lamp])
        #expect(try store.copy.rechecks().map(\.id) == ["1", "2"])

        try store.copy.overwrite(.upsert(ItemRecord.sample("2").erased))
        try store.copy.add([
            Recheck(id: "3", unreadableField: "price"), Recheck(id: lamp.id, unreadableField: "price"),
        ])
        #expect(try (store.copy.confirmedCount(), store.copy.rechecks().count) == (3, 2))
    }

    @Test(arguments: Kind.allCases)
    func aTransactionTakesEffectWholeOrNotAtAll(kind: Kind) throws {
        let store = store(kind)
        #expect(throws: AppError.cancelled) {
            try store.outbox.atomically {
                try store.copy.apply([.upsert(lamp)])
                try store.copy.updateState { $0 = CopyState(cursor: "c") }
                _ = try store.outbox.enqueue(.delete(lamp), key: "k")
                throw AppError.cancelled
            }
        }
        #expect(
            try (store.copy.confirmedRecord(withID: lamp.id), store.copy.state(), store.outbox.count()) == (
                nil, CopyState(), 0
            ))
    }

    @Test(arguments: Kind.allCases)
    func unsentWritesShowOnTopOfWhatTheServerSaid(kind: Kind) throws {
        let store = store(kind)
        try store.copy.apply([.upsert(lamp)])
        let edit = try store.outbox.enqueue(.edit(lamp, to: item.changed { $0.name = "Mine" }.erased.fields), key: "k")
        let theirs = item.changed { $0.tags = ["new"] }.erased
        try store.copy.apply([.upsert(theirs)])
        let shown = try #require(try store.copy.page(1, of: query(text: "mine", ["tag": "new"])).elements.first)
        #expect(shown.isPending)
        #expect(try store.copy.confirmedRecord(withID: lamp.id) == theirs)

        let delete = try store.outbox.enqueue(.delete(shown), key: "l")
        #expect(try store.copy.record(withID: lamp.id) == nil)
        for entry in [edit, delete] { try store.outbox.remove(entry.number) }
        #expect(try store.copy.record(withID: lamp.id) == theirs)
        #expect(try store.outbox.enqueue(.delete(lamp), key: "m").number > delete.number)
    }

    @Test(arguments: Kind.allCases)
    func anEntryKeepsEachStateAndOutlastsTheCopy(kind: Kind) throws {
        let store = store(kind)
        var entry = try store.outbox.enqueue(
            .edit(lamp, to: ItemRecord.sample(name: "한\0\"", tags: ["a,b"]).erased.fields), key: "k")
        let states: [OutboxEntry.State] = [
            .unknown, .conflict(theirs: nil), .conflict(theirs: lamp), .rejected(.forbidden),
            .rejected(.invalid("name", .refusedByServer("No."))),
        ]
        for state in states {
            entry.state = state
            try store.outbox.update(entry)
            try store.copy.forget()
            #expect(try store.outbox.entries(for: lamp) == [entry])
        }
    }

    @Test(arguments: Kind.allCases)
    func searchFindsOnlyTheLatestTextHoweverOftenItHasChanged(kind: Kind) throws {
        let store = store(kind)
        for version in 1...4 {
            try store.copy.apply(enoughToIndex(named: "Name\(version)", version: version))
            let found = try (1...4).filter { try store.copy.page(1, of: query(text: "name\($0)")).totalCount == 600 }
            #expect(found == [version])
        }
    }

    @Test(arguments: Kind.allCases)
    func searchIsLiteralAndFindsOneLetterAndKorean(kind: Kind) throws {
        let store = store(kind)
        try store.copy.apply([
            .upsert(ItemRecord.sample("1", name: "한글 서체").erased),
            .upsert(ItemRecord.sample("2", name: "100% \"Wool\"", tags: ["x", "y"]).erased),
        ])
        for _ in 1...2 {
            for (text, ids) in [
                ("글", "1"), ("한글 서", "1"), ("W", "2"), ("% \"wo", "2"), ("_", ""), ("xy", ""), ("wool OR x", ""),
                ("abcd", ""),
            ] {
                #expect(
                    try store.copy.page(1, of: query(text: text)).elements.map(\.id).joined()
                        == ids)
            }
            try store.copy.apply(enoughToIndex(named: "abc bcd", version: 1))
        }
    }

    private func enoughToIndex(named name: String, version: Int) -> [Change] {
        (1...600).map { .upsert(ItemRecord.sample("many\($0)", name: name, version: version).erased) }
    }

    @Test(arguments: Kind.allCases)
    func aLocalIDLeadsToTheServersOne(kind: Kind) throws {
        let store = store(kind)
        let local = AnyRecord.localPrefix + "1"
        try store.outbox.mapLocalID(local, to: lamp.identity, in: ItemFields.collection)
        #expect(try [store.outbox.currentID(for: local), store.outbox.currentID(for: lamp.id)] == [lamp.id, lamp.id])
        #expect(
            try [
                store.outbox.wasCreatedHere(lamp.id, in: ItemFields.collection),
                store.outbox.wasCreatedHere("other", in: ItemFields.collection),
            ] == [true, false])
    }

    @Test(arguments: Kind.allCases, ["tags!=été bleu", "name!=Café au lait", "tags=Été bleu"])
    func accentsAndSpacesAreComparedOneWay(kind: Kind, condition: String) throws {
        let store = store(kind)
        try store.copy.apply([
            .upsert(ItemRecord.sample(name: "Cafe\u{301}  au\u{A0}lait", tags: ["e\u{301}te\u{301}\u{A0}bleu "]).erased)
        ])
        var query = RecordQuery()
        query.filters = try ItemFields.schema.filters([condition])
        #expect(try store.copy.page(1, of: query).elements == [])
    }

    @Test func asManyConditionsAsAreAllowedCanBeAnswered() throws {
        let store = store(.sqlite)
        try store.copy.apply([.upsert(lamp)])
        var query = RecordQuery(text: "lamp")
        query.filters = try ItemFields.schema.filters(Array(repeating: "tags!=x", count: Condition.limit))
        #expect(try store.copy.page(1, of: query).elements == [lamp])
    }

    @Test(arguments: Kind.allCases)
    func aWritesNotesAndEachKindOfCommandAreKept(kind: Kind) throws {
        let store = store(kind)
        var write = Write.edit(lamp, to: item.changed { $0.name = "Mine" }.erased.fields)
        write.notes.computedFields = ["price"]
        write.notes.referents = ["items 1": Timestamp(microseconds: 7)]
        (write.notes.row, write.notes.newestKnown) = (3, Timestamp(microseconds: 9))
        let entry = try store.outbox.enqueue(write, key: "k")
        #expect(try store.outbox.entry(entry.number) == entry)

        let rejected = OutboxEntry(number: entry.number, write: write, key: "", state: .rejected(.forbidden))
        for command in [LoggedCommand.writes(1...4), .irreversible("image upload"), .correction(write, of: rejected)] {
            try store.commands.logCommand(command)
            #expect(try store.commands.lastCommand() == command)
        }
        for entries in [1...4, 5...9] { try store.commands.hold(entries) }
        let running = try store.commands.markRunning(5...9)
        #expect(try [1...4, 5...9].filter(store.commands.isRunning) == [5...9])
        running.release()
        #expect(try !store.commands.isRunning(5...9))
        try store.commands.releaseHold(1...4)
        #expect(try store.commands.holds() == [5...9])
    }

    @Test(arguments: Kind.allCases)
    func aWriteThatMayHaveBeenSavedShowsAsSuch(kind: Kind) throws {
        let store = store(kind)
        let entry = try store.outbox.enqueue(.creating(lamp.fields), key: "k")
        #expect(try store.copy.page(1, of: query()).elements.map(\.mayBeSaved) == [false])
        let outdated = OutboxEntry(number: entry.number, write: entry.write, key: "an earlier key", state: .queued)
        #expect(try !store.outbox.markUnknown(outdated) && store.outbox.entry(entry.number)?.state == .queued)
        #expect(try store.outbox.markUnknown(entry))
        #expect(try store.copy.page(1, of: query()).elements.map(\.mayBeSaved) == [true])
    }

    @Test func aNewSignatureOfAPictureIsStoredAndWakesNoOne() async throws {
        let store = store(.sqlite)
        var record = lamp
        record.imageURL = "/lamp.png?signature=1"
        try store.copy.apply([.upsert(record)])
        let changes = store.copy.changes()
        record.imageURL = "/lamp.png?signature=2"
        try store.copy.apply([.upsert(record)])
        #expect(try store.copy.record(withID: record.id) == record)

        // A cancelled listener still gets what was sent before.
        let listening = Task { await changes.reduce(0) { count, _ in count + 1 } }
        listening.cancel()
        #expect(await listening.value == 0)
    }

    @Test func aReadDoesNotWaitForAnotherThreadsTransaction() async throws {
        let store = store(.sqlite)
        try store.copy.apply([.upsert(lamp)])
        let stage = Shared("starting")
        let mayCommit = DispatchSemaphore(value: 0)
        DispatchQueue(label: "import").async {
            try? store.outbox.atomically {
                try store.copy.apply([.delete(id: "1")])
                stage.update { $0 = "writing" }
                _ = mayCommit.wait(timeout: .now() + 20)
            }
        }
        defer { mayCommit.signal() }
        try await eventually { stage.value == "writing" }
        #expect(try store.copy.record(withID: "1") == lamp)
    }

    @Test func bothGiveTheSameAnswersToRandomQueries() throws {
        let stores = Kind.allCases.map(store)
        var random = SeededRandom(seed: 1)
        for step in 1...300 {
            let item = ItemRecord.sample(
                String(random.number(1...40)), name: random.text(), cents: random.number(0...3),
                category: random.pick(["books", "food"]),
                tags: [random.pick(["a", "ab"])], version: step, at: random.number(0...5))
            let action = random.number(1...12)
            var query = try query(
                text: random.pick([nil, random.text(length: 1...1), String(item.fields.name.prefix(3)) + "a"]),
                ["category": random.pick([nil, "food"]), "tag": random.pick([nil, "a"])],
                sort: random.pick(["", "-"]) + random.pick(ItemFields.schema.sortableFields).name)
            query.pageSize = random.pick([nil, 5])
            let sign = random.pick(Filter.Comparison.allCases).rawValue
            let condition = random.pick([
                "price\(sign)0.02", "name\(sign)" + random.text(length: 1...1), "tags\(sign)a", "description\(sign)",
            ])
            query.filters += (try? ItemFields.schema.filters([condition])) ?? []
            let pages = try stores.map { store in
                switch action {
                case 1: try store.copy.apply([.delete(id: item.id)])
                case 2:
                    _ = try store.outbox.enqueue(
                        .edit(item.erased, to: item.changed { $0.name += "abc" }.erased.fields), key: "k")
                case 3:
                    if let copy = store.copy as? SQLiteStoredCopy { try copy.account.write(copy.table.fillSearchIndex) }
                default: try store.copy.apply([.upsert(item.erased)])
                }
                return try store.copy.page(query.pageSize == nil ? 1 : step % 2 + 1, of: query)
            }
            #expect(
                pages[0].elements == pages[1].elements && pages[0].totalCount == pages[1].totalCount, "step \(step)")
        }
    }

    @Test(arguments: Kind.allCases)
    func aRecordThatWasStoredBeforeACreateWasSentIsNotNewEvenIfItChanges(kind: Kind) throws {
        let store = store(kind)
        let entry = try store.outbox.enqueue(.creating(lamp.fields), key: "k")
        try store.copy.apply([.upsert(lamp)])
        try #require(try store.outbox.markUnknown(entry))
        try store.copy.apply([
            .upsert(item.changed { $0.name = "Later" }.erased), .upsert(ItemRecord.sample("2").erased),
        ])
        try #require(try store.outbox.markUnknown(entry))

        #expect(try store.copy.confirmedRecords(firstStoredAfterSending: entry).map(\.id) == ["2"])
    }

    @Test(arguments: Kind.allCases)
    func manyEditsOfOneRecordShowAsTheirSum(kind: Kind) throws {
        let store = store(kind)
        try store.copy.apply([.upsert(lamp)])
        var random = SeededRandom(seed: 1)
        for step in 1...60 {
            let shown = try #require(try store.copy.record(withID: lamp.id))
            let input = [random.pick(["name", "description", "tags", "tags+"]): "v\(step)"]
            var write = Write.edit(shown, to: ItemFields.schema.apply(input, to: shown.fields).values)
            write.notes.adjustedTags = Adjustment(input).adjustedTags(in: ItemFields.schema)
            let entry = try store.outbox.enqueue(write, key: "k\(step)")

            #expect(try store.outbox.lastEntry(for: lamp.id, in: ItemFields.collection)?.number == entry.number)
            #expect(
                try store.copy.record(withID: lamp.id) == OutboxEntry.overlay(store.outbox.entries(for: lamp), on: lamp)
            )
        }
        try store.outbox.remove(Array(1...60))
        #expect(try store.copy.record(withID: lamp.id) == lamp)
    }

    @Test func aFieldOrACollectionMayHaveAnyName() throws {
        struct Odd: RecordFields {
            var due = "", note = ""
            static let fields: [Field<Self>] = [Field("due-date", \.due), Field(#"it's a "note""#, \.note)]
            static let collection = CollectionName("to-do", plural: "Ann's to-dos")
            static let schema = Schema(Self.self)
        }
        func open() -> AccountDatabase {
            AccountDatabase(
                folder: folder.path, writersLock: folder.path + "/lock", schemas: [Odd.schema], idOrder: .asText
            ) { true }
        }
        let record = Record.sample("1", Odd(due: "soon", note: "words")).erased
        try open().copies[0].apply([.upsert(record)])
        _ = try open().outbox.enqueue(.edit(record, to: FieldValues(Odd(due: "later", note: "words"))), key: "k")
        var input = ListInput(text: "words", sort: "-due-date")
        input.conditions = ["due-date=later"]

        #expect(
            try open().copies[0].page(1, of: input.validated(for: Odd.schema).query).elements.map(\.title) == ["later"])
        #expect(try open().outbox.entry(1)?.state == .queued)
    }

    @Test(arguments: Kind.allCases)
    func aListenerHearsOfAChangeOnlyOnceItCanReadIt(kind: Kind) async throws {
        let store = store(kind)
        let changes = store.copy.changes()
        let reading = Task.detached {
            for await _ in changes { return try store.copy.page(1, of: RecordQuery()).elements.count }
            return -1
        }
        try store.outbox.atomically {
            // The transaction is long, so that a listener who was told too early would read before its end.
            for number in 1...200 { _ = try store.outbox.enqueue(.creating(lamp.fields), key: "k\(number)") }
        }
        #expect(try await reading.value == 20)
    }
}
