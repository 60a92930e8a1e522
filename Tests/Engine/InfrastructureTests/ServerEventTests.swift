import Testing

@testable import EngineInfrastructure
@testable import StrataInfrastructure

struct ServerEventTests {
    @Test func aByteOrderMarkIsNoPartOfTheFirstField() {
        var parser = ServerEventParser()
        #expect(parser.take("\u{FEFF}id:7\ndata:\n\n".utf8).map(\.id) == ["7"])
    }
    @Test(arguments: ["\n", "\r\n", "\r"])
    func eventsAreFoundWhereverTheBytesAreCut(lineEnd: String) {
        let lines = [
            ": a comment", "", "id:7", "event: hello", "data: {", "data: }", "", "data", "", "event: unfinished",
            "data: x",
        ]
        let bytes = Array((lines.joined(separator: lineEnd) + lineEnd).utf8)
        for cut in bytes.indices {
            var parser = ServerEventParser()
            let events = parser.take(bytes[..<cut]) + parser.take(bytes[cut...])
            #expect(events == [ServerEvent(name: "hello", id: "7"), ServerEvent(id: "7")])
        }
    }
}
