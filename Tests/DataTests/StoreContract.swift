import Testing

@testable import DataLayer
@testable import Domain
@testable import DomainFakes
@testable import TestSupport

/// What every `ItemStore` must do. Domain's tests rely on the fake, so it is held to the same as SQLite.
struct StoreContract {
    enum Kind: CaseIterable { case sqlite, fake }

    let folder = TemporaryFolder()
    let lamp = Item.sample(version: 2)

    private func store(_ kind: Kind) -> any ItemStore {
        kind == .fake ? FakeStore() : SQLiteItemStore(folder: folder.path, writersLock: folder.path + "/lock") { true }
    }

    @Test(arguments: Kind.allCases)
    func anOldReplyReplacesNeitherAHigherVersionNorADeletion(kind: Kind) throws {
        let store = store(kind)
        try store.apply([
            .upsert(lamp), .upsert(.sample(name: "Old", version: 1)), .delete(ItemID("2")), .upsert(.sample("2")),
        ])
        #expect(try store.items(matching: ItemQuery(), page: 1).elements == [lamp])
        #expect(try store.rechecks().map(\.id.description) == ["1", "2"])

        try store.overwrite(.upsert(.sample("2")))
        try store.add([
            Recheck(id: ItemID("3"), unreadableField: "price"), Recheck(id: lamp.id, unreadableField: "price"),
        ])
        #expect(try (store.confirmedCount(), store.rechecks().count) == (3, 2))
    }

    @Test(arguments: Kind.allCases)
    func aTransactionTakesEffectWholeOrNotAtAll(kind: Kind) throws {
        let store = store(kind)
        #expect(throws: AppError.cancelled) {
            try store.atomically { () throws(AppError) in
                try store.apply([.upsert(lamp)])
                try store.setCopyState(CopyState(cursor: "c"))
                _ = try store.enqueue(.delete(lamp), key: "k")
                throw .cancelled
            }
        }
        #expect(
            try (store.confirmedItem(withID: lamp.id), store.copyState(), store.unsentCount()) == (nil, CopyState(), 0))
    }

    @Test(arguments: Kind.allCases)
    func unsentWritesShowOnTopOfWhatTheServerSaid(kind: Kind) throws {
        let store = store(kind)
        try store.apply([.upsert(lamp)])
        let edit = try store.enqueue(.edit(lamp, to: lamp.changed { $0.name = "Mine" }.fields), key: "k")
        let theirs = lamp.changed { $0.tags = ["new"] }
        try store.apply([.upsert(theirs)])
        let shown = try #require(try store.items(matching: ItemQuery(text: "mine", tag: "new"), page: 1).elements.first)
        #expect(shown.isPending)
        #expect(try store.confirmedItem(withID: lamp.id) == theirs)

        let delete = try store.enqueue(.delete(shown), key: "l")
        #expect(try store.item(withID: lamp.id) == nil)
        for entry in [edit, delete] { try store.removeEntry(entry.number) }
        #expect(try store.item(withID: lamp.id) == theirs)
        #expect(try store.enqueue(.delete(lamp), key: "m").number > delete.number)
    }

    @Test(arguments: Kind.allCases)
    func anEntryKeepsEachStateAndOutlastsTheCopy(kind: Kind) throws {
        let store = store(kind)
        var entry = try store.enqueue(.edit(lamp, to: Item.sample(name: "한\0\"", tags: ["a,b"]).fields), key: "k")
        let states: [OutboxEntry.State] = [
            .unknown, .conflict(theirs: nil), .conflict(theirs: lamp), .rejected(.forbidden),
            .rejected(.invalid(.name, .refusedByServer("No."))),
        ]
        for state in states {
            entry.state = state
            try store.update(entry)
            try store.forgetCopy()
            #expect(try store.entries(for: lamp.id) == [entry])
        }
    }

    @Test(arguments: Kind.allCases)
    func searchIsLiteralAndFindsOneLetterAndKorean(kind: Kind) throws {
        let store = store(kind)
        try store.apply([
            .upsert(.sample("1", name: "한글 서체")), .upsert(.sample("2", name: "100% \"Wool\"", tags: ["x", "y"])),
        ])
        for _ in 1...2 {
            for (text, ids) in [
                ("글", "1"), ("한글 서", "1"), ("W", "2"), ("% \"wo", "2"), ("_", ""), ("xy", ""), ("wool OR x", ""),
            ] {
                #expect(
                    try store.items(matching: ItemQuery(text: text), page: 1).elements.map(\.id.description).joined()
                        == ids)
            }
            try store.indexForSearch()
        }
    }

    @Test(arguments: Kind.allCases)
    func aLocalIDLeadsToTheServersOne(kind: Kind) throws {
        let (store, local) = (store(kind), ItemID.local())
        try store.recordID(lamp.id, for: local)
        #expect(try [store.currentID(for: local), store.currentID(for: lamp.id)] == [lamp.id, lamp.id])
        #expect(try [store.wasCreatedHere(lamp.id), store.wasCreatedHere(ItemID("other"))] == [true, false])
    }

    @Test func bothGiveTheSameAnswersToRandomQueries() throws {
        let stores = Kind.allCases.map(store)
        var random = SeededRandom(seed: 1)
        for step in 1...300 {
            let item = Item.sample(
                String(random.number(1...40)), name: random.text(), cents: random.number(0...3),
                category: random.pick(["books", "food"]),
                tags: [random.pick(["a", "ab"])], version: step, at: random.number(0...5))
            let action = random.number(1...12)
            var query = ItemQuery(
                text: random.pick([nil, random.text(length: 1...1), String(item.fields.name.prefix(3)) + "a"]),
                category: random.pick([nil, "food"]),
                tag: random.pick([nil, "a"]), pageSize: random.pick([nil, 5]))
            (query.sortKey, query.isDescending) = (random.pick(ItemQuery.SortKey.allCases), random.pick([true, false]))
            let pages = try stores.map { store in
                switch action {
                case 1: try store.apply([.delete(item.id)])
                case 2: _ = try store.enqueue(.edit(item, to: item.changed { $0.name += "abc" }.fields), key: "k")
                case 3: try store.indexForSearch()
                default: try store.apply([.upsert(item)])
                }
                return try store.items(matching: query, page: query.pageSize == nil ? 1 : step % 2 + 1)
            }
            #expect(
                pages[0].elements == pages[1].elements && pages[0].totalCount == pages[1].totalCount, "step \(step)")
        }
    }
}
