import Testing

@testable import Infrastructure

struct ServerEventTests {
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
