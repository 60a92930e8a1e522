import StrataDomain
import Testing

/// What every `ItemRepository` must do. Each case runs on a new account with no items.
enum ItemContract: CaseIterable {
    case anAddedItemComesBackWhole
    case anAddThatIsSentAgainWithItsKeyAddsNothing
    case listsAreFilteredSortedAndPaged
    case anEditSavesItsFieldsAndRaisesTheVersion
    case anEditNeverOverwritesAChangeThatItWasNotBasedOn
    case anEditOfADeletedItemIsAConflict
    case aDeleteOfAChangedItemIsAConflict
    case aDeleteOfAnItemThatIsGoneSucceeds
    case aWriteIsAnnounced

    /// `mine` and `theirs` are one account on two machines.
    func check(mine: any ItemRepository, theirs: any ItemRepository) async throws {
        let fields = Self.fields(
            "Lamp", price: "10", category: "electronics", description: " Brass\n", tags: "a\\,b, 차")
        let lamp = try await mine.add(fields, key: "lamp")
        var cheaper = fields
        cheaper.price = .zero

        switch self {
        case .anAddedItemComesBackWhole:
            #expect(lamp.fields == fields)
            #expect(!lamp.isPending)
            #expect(try await theirs.item(withID: lamp.id) == Snapshot(lamp))
            await #expect(throws: AppError.notFound(.record("item", id: "none"))) {
                try await mine.item(withID: "none")
            }

        case .anAddThatIsSentAgainWithItsKeyAddsNothing:
            #expect(try await mine.add(fields, key: "lamp").id == lamp.id)
            #expect(try await Self.names(ItemQuery(), in: theirs) == ["Lamp"])

        case .listsAreFilteredSortedAndPaged:
            _ = try await mine.add(Self.fields("Tea", price: "2", category: "food", tags: "hot"), key: "tea")
            _ = try await mine.add(Self.fields("Jam", price: "3", category: "food"), key: "jam")
            #expect(try await Self.names(ItemQuery(), in: theirs) == ["Lamp", "Tea", "Jam"])
            #expect(try await Self.names(ItemQuery(text: "BRASS"), in: theirs) == ["Lamp"])
            #expect(try await Self.names(ItemQuery(tag: "hot"), in: theirs) == ["Tea"])
            #expect(try await Self.names(ItemQuery(category: "food", sort: .name), in: theirs) == ["Jam", "Tea"])
            let page = try await theirs.page(2, of: ItemQuery(sort: .price, isDescending: true, pageSize: 2)).value
            #expect(page.items.map(\.fields.name) == ["Tea"])
            #expect([page.number, page.totalPages, page.totalCount] == [2, 2, 3])

        case .anEditSavesItsFieldsAndRaisesTheVersion:
            cheaper.description = ""
            cheaper.tags = []
            let saved = try await mine.update(lamp, to: cheaper)
            #expect(saved.version > lamp.version)
            #expect(try await theirs.item(withID: lamp.id).value.fields == cheaper)

        case .anEditNeverOverwritesAChangeThatItWasNotBasedOn:
            _ = try await theirs.update(lamp, to: cheaper)
            var dearer = fields
            dearer.price = try Price(typed: "20")
            let clash = FieldClash(field: "price", base: "10.00", mine: "20.00", theirs: "0.00")
            await #expect(throws: AppError.conflict(.changedElsewhere(title: "Lamp", [clash]))) {
                try await mine.update(lamp, to: dearer)
            }
            #expect(try await theirs.item(withID: lamp.id).value.fields == cheaper)

        case .anEditOfADeletedItemIsAConflict:
            try await theirs.delete(lamp)
            await #expect(throws: AppError.conflict(.deletedElsewhere(title: "Lamp"))) {
                try await mine.update(lamp, to: cheaper)
            }

        case .aDeleteOfAChangedItemIsAConflict:
            _ = try await theirs.update(lamp, to: cheaper)
            let clash = FieldClash(field: "price", base: "10.00", mine: nil, theirs: "0.00")
            await #expect(throws: AppError.conflict(.changedElsewhere(title: "Lamp", [clash]))) {
                try await mine.delete(lamp)
            }
            #expect(try await Self.names(ItemQuery(), in: theirs) == ["Lamp"])

        case .aDeleteOfAnItemThatIsGoneSucceeds:
            try await theirs.delete(lamp)
            try await mine.delete(lamp)
            #expect(try await Self.names(ItemQuery(), in: mine) == [])

        case .aWriteIsAnnounced:
            let changes = mine.changes()
            _ = try await mine.update(lamp, to: cheaper)
            #expect(await changes.contains { _ in true })
        }
    }

    private static func fields(
        _ name: String, price: String, category: String, description: String = "", tags: String = ""
    ) -> ItemFields {
        ItemDraft(name: name, price: price, category: category, description: description, tags: tags).applied(to: nil)
            .fields
    }

    private static func names(_ query: ItemQuery, in items: any ItemRepository) async throws -> [String] {
        try await items.page(1, of: query).value.items.map(\.fields.name)
    }
}
