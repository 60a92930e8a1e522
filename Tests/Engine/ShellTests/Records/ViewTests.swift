import Foundation
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataShopDomain
@testable import StrataTerminal
@testable import StrataTestSupport

struct ViewTests {
    private func list(_ items: [ItemRecord], mode: Shell.Mode = .interactive) -> ListView {
        ListView(
            schema: ItemFields.schema, query: RecordQuery(), number: 1,
            page: Page(items.map(\.erased), number: 1, size: 20, totalCount: 64), isStale: false, mode: mode)
    }

    @Test func aTableAlignsByDisplayWidth() {
        let lines = list([
            .sample(name: "유자차 🌻", cents: 450, category: "food", tags: ["a", "b"]),
            .sample(name: "Lamp", cents: 12_000),
        ]).lines(width: 80)
        #expect(
            lines.map(\.plain) == [
                "    NAME        PRICE  CATEGORY  TAGS", "@1  유자차 🌻    4.50  food      a, b",
                "@2  Lamp       120.00  other", "1–20 of 64 · next for more",
            ])
    }

    @Test func nothingFromAServerOverflowsOrControlsTheTerminal() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<300 {
            let item = ItemRecord.sample(
                name: random.text(length: 1...60) + "\u{9B}\r\u{7}", category: random.text(),
                description: "x" + random.text(length: 0...60), tags: [random.text()])
            let width = random.number(20...100)
            for view in [list([item]), list([item], mode: .oneShot), RecordView(record: item.erased)] as [any View] {
                #expect(view.lines(width: width).filter { $0.width > width } == [])
                #expect(
                    !(view.lines(width: nil).map(\.plain).joined() + view.json.text).unicodeScalars.contains {
                        $0.properties.generalCategory == .control || $0 == "\u{202E}"
                    })
            }
            let decoded =
                try JSONSerialization.jsonObject(with: Data(RecordView(record: item.erased).json.text.utf8))
                as? [String: Any]
            #expect(decoded?["name"] as? String == item.fields.name)
        }
    }

    @Test func aLongLineBreaksBetweenWordsAndKeepsItsIndentAndItsURL() {
        let line = "  " + Text("see", .bold) + " the page https://example.com/long/path now"
        #expect(
            line.wrapped(to: 12).map(\.plain) == ["  see the", "  page", "  https://example.com/long/path", "  now"])
    }

    @Test func anItemsJSONHasTheDocumentedKeys() {
        #expect(
            RecordView(
                record: ItemRecord.sample(cents: 1_990).erased, marks: ExportMarks(origin: "s1", hasVersions: true)
            )
            .json.text
                == #"{"id":"1","name":"Lamp","description":null,"price":"19.90","category":"other","tags":[],"image_url":null,"#
                + #""created_at":"1970-01-01T00:00:00Z","updated_at":"1970-01-01T00:00:00Z","pending":false,"version":1,"origin":"s1"}"#
        )
    }

    @Test func aCopyThatIsNotCompleteSaysSo() {
        let earlier = Timestamp(microseconds: Timestamp.now.microseconds - 10_800_000_000)
        #expect(
            Source.storedCopy(asOf: earlier, isComplete: false).label
                == "From the stored copy of 3 h ago. It is not complete; sync brings the rest.")
    }
}
