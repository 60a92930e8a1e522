import StrataFakes
import Testing

@testable import StrataDomain

struct ItemDraftTests {
    @Test func aNewItemIsTidiedAndGetsItsDefaults() {
        let (fields, errors) = ItemDraft(name: " Tea ", price: "4,50", tags: "a, b,a").applied(to: nil)
        #expect(fields == .sample(name: "Tea", cents: 450, tags: ["a", "b"]))
        #expect(errors == [])
    }

    @Test(arguments: [
        (ItemDraft(name: " "), FieldError("name", .required)),
        (ItemDraft(name: String(repeating: "x", count: 201)), FieldError("name", .tooLong(maximum: 200))),
        (ItemDraft(price: ""), FieldError("price", .required)),
        (ItemDraft(price: "free"), FieldError("price", .notAPrice)),
        (ItemDraft(category: "toys"), FieldError("category", .notOneOf(ItemRules.categories))),
        (
            ItemDraft(description: String(repeating: "x", count: 10_001)),
            FieldError("description", .tooLong(maximum: 10_000))
        ),
        (ItemDraft(tags: (0...20).map(String.init).joined(separator: ",")), FieldError("tags", .tooMany(maximum: 20))),
        (ItemDraft(tags: String(repeating: "x", count: 51)), FieldError("tags", .tooLong(maximum: 50))),
    ])
    func aBadValueIsRefusedWithItsReason(draft: ItemDraft, error: FieldError) {
        #expect(draft.applied(to: .sample()).errors == [error])
    }

    @Test func anEmptyValueClearsAndAMissingOneKeeps() {
        let old = ItemFields.sample(category: "food", description: "Old", tags: ["a"])
        #expect(ItemDraft(category: "", description: "", tags: "").applied(to: old).fields == .sample())
        #expect(ItemDraft().applied(to: old).fields == old)
    }

    @Test func aValueThatTheServerHasNeedNotKeepTheRules() {
        #expect(ItemDraft(category: "toys").applied(to: .sample(category: "toys")).errors == [])
    }
}

struct ItemUseCaseTests {
    let items = FakeItems([.sample("1", name: "Green  Tea"), .sample("2", name: "Tea"), .sample("3", name: "tea")])

    @Test func everyBadFieldIsReportedBeforeAnyRequest() async {
        await #expect(throws: AppError.invalidInput([FieldError("name", .required), FieldError("price", .required)])) {
            try await items.useCase.add(ItemDraft(), key: "k")
        }
        await #expect(throws: AppError.invalid("page", .notAWholeNumber(in: ItemQuery.pageNumbers))) {
            try await items.useCase.page(0, of: ItemQuery())
        }
        await #expect(throws: AppError.invalid("id", .notAnID)) { try await items.useCase.item(withID: "..") }
        #expect(items.behaviour.calls == [])
    }

    @Test func anEditThatChangesNothingWritesNothing() async throws {
        #expect(try await items.useCase.edit(items.items[1], with: ItemDraft(name: "Tea")) == items.items[1])
        #expect(items.behaviour.calls == ["item 2"])
    }

    @Test func typingTheValueThatWasShownIsAConflictIfItHasChangedSince() async {
        let clash = FieldClash(field: "name", base: "Old", mine: "Old", theirs: "Tea")
        await #expect(throws: AppError.conflict(.changedElsewhere(title: "Old", [clash]))) {
            try await items.useCase.edit(.sample("2", name: "Old"), with: ItemDraft(name: "Old"))
        }
    }

    @Test func aNameMustMeanJustOneItem() async throws {
        #expect(try await items.useCase.id(ofItemNamed: "green tea") == "1")
        #expect(try await items.useCase.id(ofItemNamed: "Green") == nil)
        await #expect(throws: AppError.invalid("item", .sharedValue(byRecords: 2))) {
            try await items.useCase.id(ofItemNamed: "Tea")
        }
    }
}
