import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct RecordUseCaseTests {
    let repository = FakeRecordRepository([ItemRecord.sample(category: "toys")])
    var items: DefaultRecordUseCase<ItemFields> { DefaultRecordUseCase(repository: repository) }

    private static let limits: [(String, Int, @Sendable (Int) -> String, ValidationError)] = [
        ("name", 200, { String(repeating: "한", count: $0) }, .tooLong(maximum: 200)),
        ("description", 10_000, { String(repeating: "x", count: $0) }, .tooLong(maximum: 10_000)),
        ("tags", 20, { (1...$0).map(String.init).joined(separator: ",") }, .tooMany(maximum: 20)),
        ("tags", 50, { String(repeating: "x", count: $0) }, .tooLong(maximum: 50)),
        ("price", 999_999_999, { "\($0).99" }, .priceOutOfRange),
    ]

    @Test(arguments: limits.indices)
    func aLimitHoldsFromBothSides(index: Int) async throws {
        let (field, limit, make, reason) = Self.limits[index]
        var input = ["name": "Lamp", "price": "1"]
        input[field] = make(limit + 1)
        await #expect(throws: AppError.invalid(field, reason)) { try await items.add(input) }
        #expect(repository.behaviour.calls == [])
        input[field] = make(limit)
        _ = try await items.add(input)
        #expect(repository.records.count == 2)
    }

    @Test(arguments: [
        ("count", "101"), ("count", "1.5"), ("active", "maybe"), ("day", "2026-02-30"), ("day", "1/2/2026"),
        ("colour", "red"),
    ])
    func eachKindOfFieldRefusesWhatItCannotHold(field: String, text: String) {
        #expect(SpecimenFields.schema.apply(["name": "A", field: text], to: nil).errors.map(\.field) == [field])
    }

    @Test func anEditKeepsAChoiceThatIsNotInTheTable() async throws {
        #expect(try await items.edit("1", shown: nil, ["price": "2"]).record?.fields.category == "toys")
    }

    @Test func settingAFieldBackToWhatWasShownIsNotTakenForNoChange() async {
        let shown = ItemRecord(repository.records[0])
        repository.records = [shown.changed { $0.name = "Theirs" }.erased]
        let error = await #expect(throws: AppError.self) { try await items.edit("1", shown: shown, ["name": "Lamp"]) }
        #expect(error?.summary == "conflict(.changedElsewhere)")
    }

    @Test func aListsOptionsAreAllChecked() {
        let error = #expect(throws: AppError.self) {
            try ListInput(sort: "colour", page: "0", pageSize: "1001").validated(for: ItemFields.schema)
        }
        #expect(error?.summary == "invalidInput(page, query.pageSize, sort)")
    }

    @Test func aReferenceComesWithItsRecordsTitle() async throws {
        var fields = SpecimenFields()
        fields.item = Reference("1")
        let specimens = DefaultRecordUseCase<SpecimenFields>(
            repository: FakeRecordRepository([Record.sample("a", fields)]), others: [repository])
        #expect(
            try await specimens.page(1, of: RecordQuery()).value.elements.map(\.referenceTitles) == [["item": "Lamp"]])
    }
}
