import Foundation
import StrataDomain
import StrataFakes
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataShopDomain
@testable import StrataTerminal
@testable import StrataTestSupport

@MainActor
struct RecordEditorTests {
    @Test func anyTextSurvivesTheEditorsForm() throws {
        var random = SeededRandom(seed: 3)
        for _ in 0..<500 {
            let description = random.text(length: 0...20) + "x"
            #expect(
                try RecordText(ItemRecord.sample(description: description).erased).input()["description"] == description
            )
        }
    }

    @Test func whatTheEditorChangesIsSaved() async {
        let shell = TestShell()
        let result = await shell.run("items edit a --editor", "name: Lamp\r\nPrice: 12\r\n")
        #expect(result.status == 0 && ItemRecord(shell.items.repository.records[0]).fields.price.cents == 1_200)
    }

    @Test func rejectedTextIsKept() async throws {
        let shell = TestShell()
        let result = await shell.run("items edit a --editor", "colour: my long text")
        let path = try #require(result.screen.split(separator: " ").last)
        #expect(
            try result.status == 3 && String(contentsOfFile: String(path), encoding: .utf8) == "colour: my long text")
    }
}
