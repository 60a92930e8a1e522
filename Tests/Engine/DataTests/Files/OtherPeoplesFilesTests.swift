import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataData
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

/// Files and numbers are not written as Strata's own are.
struct OtherPeoplesFilesTests {
    let folder = TemporaryFolder()
    let device = FakeDevice.shop(FakeServer([.sample(name: "Felt Hat")], largestBatch: 1_000))

    private func reasons(_ text: String, skipping: Bool = false) async -> [ValidationError] {
        let error = await #expect(throws: AppError.self) {
            try await device.importing(folder.write("in.csv", text)) { $0.skipsBadRows = skipping }
        }
        return if case .invalidInput(let errors) = error { errors.map(\.reason.cause) } else { [] }
    }

    @Test(arguments: [("4.0", [4]), ("\"1,200\"\nBob,felt hat,\"2,000\"", [1_200, 2_000])])
    func anOrderNamesItsItemAndWritesItsQuantityAsPeopleDo(cells: String, quantities: [Int]) async throws {
        try await device.importing(folder.write("orders.csv", "customer,item,quantity\nAnn,Felt Hat," + cells))
        let orders = await device.server.records(in: OrderFields.collection).map(Order.init)
        #expect(orders.map(\.fields.quantity) == quantities)
        #expect(Set(orders.map(\.fields.item.id)) == ["1"])
    }

    @Test func aDefaultDoesNotTakeThePlaceOfAnIgnoredColumnUnasked() async throws {
        let path = try folder.write("orders.csv", "customer,item,Pcs,Van\nAnn,Felt Hat,7,north")
        let plan = try await device.importer().plan(path, ImportOptions(collection: "orders"))
        #expect(plan.misspeltColumns.map { "\($0) \($1)" } == ["Pcs quantity"])
    }

    @Test(arguments: [true, false])
    func twoStrayQuotesAreRefusedWithTheirLines(skipping: Bool) async {
        #expect(
            await reasons("name,price\nPin,1\n\"Rod,2\nCog,3\nTube 2\",4\nFile,5", skipping: skipping) == [
                .file(.joinedLines(3...5))
            ])
    }

    @Test func aSkippedRowOfSeveralLinesNamesThem() async throws {
        let plan = try await device.importing(folder.write("in.csv", "name,price,description\nPin,1,\nRod,x,\"a\nb\""))
        { $0.skipsBadRows = true }
        #expect(plan.skippedFaults.map(\.reason.cause) == [.notAPrice, .file(.takesUpLines(3...4))])
    }

    @Test func aSeparatorMayEndEachRowUnlessItIsAComma() async throws {
        #expect(try await device.importing(folder.write("in.csv", "name;price\nMug;1.25;\nPot;2;")).added == 2)
        #expect(await reasons("name,price\nBowl,1.25,", skipping: true) == [.file(.strayCells)])
    }

    @Test func aMappedHeadingIsTakenAsItIsWritten() async throws {
        try await device.importing(folder.write("in.csv", "name,Price (£),Price (€)\nMug,8,9")) {
            $0.headings = ["price": "Price (€)"]
        }
        #expect(await device.server.prices.last == "Mug 9.00")
    }

    @Test func aColumnShowsItsDecimalMark() async throws {
        try await device.importing(folder.write("in.csv", "name,price\nA,12.350\nB,7.45\nC,2.125")) { $0.rounds = true }
        #expect(await device.server.prices.dropFirst() == ["A 12.35", "B 7.45", "C 2.13"])
    }

    @Test func aLimitIsNamed() async {
        #expect(
            await reasons("name,price" + String(repeating: ",x", count: 16_383)) == [
                .file(.tooManyCells(maximum: 16_384))
            ])
    }

    @Test func everyBadRowIsCountedAndEachBadValueIsNamed() async throws {
        let path = try folder.write("in.csv", "name,price\n" + String(repeating: "A,POA\n", count: 1_170) + "B,free")
        let error = await #expect(throws: AppError.self) { try await device.importing(path) }
        guard case .invalidInput(let errors) = error else { throw try #require(error) }

        #expect(errors.count == 1_002)
        #expect(
            [errors[0], errors[1], errors[1_001]] == [
                FieldError("file", .file(.tooManyFaults(rows: 1_171))),
                FieldError("price", .file(.badCell("POA", rows: 1_170, reason: .notAPrice)), row: 2),
                FieldError("price", .file(.badCell("free", rows: 1, reason: .notAPrice)), row: 1_172),
            ])
    }

    @Test func aMappedHeadingWithAnotherCurrencyIsAnotherColumn() async throws {
        let path = try folder.write("in.csv", "name,Price (€)\nCup,10")
        await #expect(
            throws: AppError.invalid("price", .file(.noSuchColumn("Price ($)", among: ["name", "Price (€)"])))
        ) {
            try await device.importing(path) { $0.headings = ["price": "Price ($)"] }
        }
        #expect(try await device.importing(path) { $0.headings = ["price": "price"] }.added == 1)
    }

    @Test(arguments: ["", "Lunch menu\n\n"])
    func commasInsideTheCellsOfATabSeparatedFileDoNotHideItsHeader(title: String) throws {
        let path = try folder.write(
            "in.csv", title + "meal\tcost\twith\nTaco\t6\tlime, salsa, rice, kale, egg\nPho\t9\tmint")
        let samples = try device.importer().columns(of: path, ImportOptions()).samples
        #expect(samples.map { "\($0): \($1)" } == ["meal: Taco", "cost: 6", "with: lime, salsa, rice, kale, egg"])
    }

    @Test func aLineBreakAtTheEndOfANameIsNoStrayQuote() async throws {
        try await device.importing(folder.write("in.csv", "name,price\n\"Pot, big\n\",2\nMug,1"))
        #expect(await device.server.prices.dropFirst() == ["Pot, big 2.00", "Mug 1.00"])
    }

    @Test(arguments: [
        ("4.275000000000000e+01", "42.75"), ("1E3", "1000.00"), ("5e-2", "0.05"), ("\"1,25E+02\"", "125.00"),
        ("1.998999999999999844e+01", "19.99"), ("1.2345e1", "12.35"),
    ])
    func aPriceMayHaveAnExponent(cell: String, price: String) async throws {
        try await device.importing(folder.write("in.csv", "name,price\nMug," + cell)) { $0.rounds = true }
        #expect(await device.server.prices.last == "Mug " + price)
    }

    @Test func anExponentDoesNotHideLostDigitsOrExtraDecimals() async {
        #expect(
            await reasons("name,price\nA,1.23457E+11\nB,1.2345e1\nC,-1e1") == [
                .file(.shortenedNumber), .tooManyDecimals, .priceOutOfRange,
            ])
    }

    @Test func theSameFileWithOtherOptionsIsKnown() async throws {
        let path = try folder.write("orders.csv", "customer,item\nAnn,Felt Hat")
        try await device.importing(path)
        var options = ImportOptions(collection: "orders")
        options.skipsBadRows = true
        #expect(try await device.importer().plan(path, options).wouldAddAgain)
    }

    @Test func aRejectedRowIsNamedWithItsNumber() async throws {
        await device.server.failWrites(holding: "Bad", with: .invalid("name", .refusedByServer("No.")))
        let plan = try await device.importer().plan(
            folder.write("in.csv", "name,price\nA,1\nBad,1\nC,1"), ImportOptions())
        let result = try await device.importer().run(plan)
        var fault = FieldError("name", .refusedByServer("No."), row: 3)
        fault.record = "Bad"
        #expect(result.problem == .engine(.parked(entry: 2, reason: .invalidInput([fault]))))
        #expect([result.total, result.left] == [3, 1])
    }
}
