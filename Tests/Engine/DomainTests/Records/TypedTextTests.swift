import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct TypedTextTests {
    private struct LabelFields: RecordFields {
        var name = ""
        var note: String?
        static let fields: [Field<Self>] = [Field("name", \.name, .atMost(255)), Field("note", \.note, .longText)]
        static let collection = CollectionName("label", plural: "labels")
        static let schema = Schema(Self.self)
    }

    @Test(arguments: [
        ("3.0", 3), ("3,00", 3), ("1,200", 1_200), ("1.200", 1_200), ("1 200", 1_200), ("-2.0", -2), ("20.000", 20),
    ])
    func aWholeNumberHasOneReadingThatFits(text: String, number: Int) throws {
        #expect(try Int(typed: text, in: -5...10_000) == number)
    }

    @Test(arguments: [
        ("1.000", ValidationError.ambiguousNumber("1.000")), ("2.5", .notAWholeNumber(in: 0...10_000)),
        ("$3", .notAWholeNumber(in: 0...10_000)),
    ])
    func anyOtherIsRefused(text: String, reason: ValidationError) {
        #expect(throws: reason) { try Int(typed: text, in: 0...10_000) }
    }

    @Test(arguments: [("8.875%", "108.88"), ("8,5 %", "108.50"), ("8,875%", nil)])
    func inAShareALonePointIsTheDecimalMark(share: String, price: String?) {
        let result = ItemFields.schema.apply(["price+": share], to: ItemRecord.sample(cents: 10_000).erased.fields)
        #expect((result.errors.isEmpty ? ItemFields(values: result.values).price.description : nil) == price)
    }

    @Test func aConditionJoinsNoOtherAndHasALimit() throws {
        #expect(throws: AppError.invalid(InputName.conditions, .input(.joinedConditions))) {
            try ItemFields.schema.filters(["name~Tea or name~Jam"])
        }
        #expect(try ItemFields.schema.filters(["name~salt and pepper"]).count == 1)
        for conditions in [
            Array(repeating: "price>1", count: 600), ["tags=" + (1...1_200).map(String.init).joined(separator: ",")],
        ] {
            #expect(throws: AppError.invalid(InputName.conditions, .input(.tooManyConditions(maximum: 500)))) {
                try ItemFields.schema.filters(conditions)
            }
        }
    }

    @Test func aLimitHoldsAndOnlyADeclarationMakesLongText() {
        #expect(LabelFields.schema.fields.map(\.isLongText) == [false, true])
        let errors = LabelFields.schema.apply(["name": String(repeating: "x", count: 256)], to: nil).errors
        #expect(errors == [FieldError("name", .tooLong(maximum: 255))])
    }

    @Test func anEditOfTagsKeepsThoseThatItDoesNotTouch() async throws {
        let item = ItemRecord.sample(tags: ["iOS", "iOS", " pad "])
        let items = DefaultRecordUseCase<ItemFields>(repository: FakeRecordRepository([item]))

        #expect(
            try await items.edit(item) { $0.tags.append("new") }.record?.fields.tags == ["iOS", "iOS", " pad ", "new"])
        #expect(
            try await items.edit(item.id, shown: nil, ["tags-": "new", "tags+": " x "]).record?.fields.tags == [
                "iOS", "iOS", " pad ", "x",
            ])
    }

    @Test(arguments: [0, -1, Int.max])
    func aPageSizeOutOfRangeIsAnError(size: Int) async {
        let items = DefaultRecordUseCase<ItemFields>(repository: FakeRecordRepository([ItemRecord.sample()]))
        await #expect(throws: AppError.invalid(InputName.pageSize, .notAWholeNumber(in: 1...1_000))) {
            try await items.page(1, of: RecordQuery(pageSize: size))
        }
    }
}
