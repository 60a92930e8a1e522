import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import EnginePresentation
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTerminal

struct WriteRowsTests {
    @Test func atEightyColumnsAPreviewShowsTheNameAndTheChangeBeforeTheID() {
        let name = "Stoneware teapot with a bamboo handle"
        let record = ItemRecord.sample("0b9d5c1e-7f3a-4c62-9d8e-5a1f2b3c4d5e", name: name).erased
        let write = Write.edit(record, to: record.schema.apply(["price": "24.50"], to: record.fields).values)
        let row = WriteRows(writes: [write], titles: Titles()).rows(width: 80)[0]

        #expect(row.plain.hasPrefix("  edit “\(name)” · price: 10.00 → 24.50") && row.width <= 80)
    }
}
