import Foundation
import Testing

@testable import StrataDomain
@testable import StrataFakes
@testable import StrataTestSupport

struct PriceTests {
    @Test(arguments: [
        ("0.07", 7), ("0,07", 7), ("19.9", 1_990), ("5", 500), (".5", 50), ("1.234,50", 123_450),
        ("$1,234.50", 123_450),
        ("1 234,50 €", 123_450), ("1'234.50", 123_450), ("1,234,567", 123_456_700), ("999,999,999.99", 99_999_999_999),
        ("2.5000", 250),
    ])
    func isReadAsPeopleTypeIt(text: String, cents: Int) throws { #expect(try Price(typed: text).cents == cents) }

    @Test(arguments: [
        ("", ValidationError.required), ("free", .notAPrice), ("1e3", .notAPrice), ("50¢", .notAPrice),
        ("$5€", .notAPrice), ("1,2,3", .notAPrice),
        ("-1", .priceOutOfRange),
        ("1000000000", .priceOutOfRange), ("0.001", .tooManyDecimals), ("1.234", .ambiguousNumber("1.234")),
        ("1,234", .ambiguousNumber("1,234")),
    ])
    func isRefusedWithItsReason(text: String, reason: ValidationError) {
        #expect(throws: reason) { try Price(typed: text) }
    }

    @Test func survivesBeingWrittenAndRead() throws {
        var random = SeededRandom(seed: 1)
        for _ in 0..<2_000 {
            let price = try #require(Price(cents: random.number(0...random.pick([99, 99_999, 99_999_999_999]))))
            #expect(try Price(typed: price.description) == price)
            #expect(try Price(typed: price.description.replacing(".", with: ",")) == price)
        }
    }

    @Test func neverInventsOrLosesADigit() {
        var random = SeededRandom(seed: 2)
        var accepted = 0
        for _ in 0..<5_000 {
            let text = random.text(from: ["1", "9", "0", "000", ".", ",", " ", "$", "-", "٣", "½"], length: 0...7)
            guard let price = try? Price(typed: text) else { continue }
            accepted += 1
            #expect(price.description.filter { "19".contains($0) } == text.filter { "19٣½".contains($0) }, "\(text)")
        }
        #expect(accepted > 100)
    }
}

struct TimestampTests {
    @Test(arguments: [
        ("1970-01-01T00:00:00Z", 0), ("1970-01-01t01:00:00.5+01:00", 500_000), ("1969-12-31T23:59:59.999999999z", -1),
        ("1970-01-01T00:00:01", 1_000_000), ("1970-01-01T01:30:00+0130", 0), ("1970-01-01 01:00:00+01", 0),
        ("2024-02-29T00:00:00-00:30", 1_709_166_600_000_000),
    ])
    func readsRFC3339(text: String, microseconds: Int) {
        #expect(Timestamp(rfc3339: text)?.microseconds == microseconds)
    }

    @Test(arguments: [
        "2023-02-30T00:00:00Z", "2100-02-29T00:00:00Z", "2023-01-01T00:00:00Zjunk", "2023-01-01T00:00:00+01:",
        "2023-01-01T24:00:00Z", "",
    ])
    func refusesWhatIsNoDate(text: String) { #expect(Timestamp(rfc3339: text) == nil) }

    /// The writer takes its calendar from the C library, and the reader computes its own.
    @Test func survivesBeingWrittenAndRead() {
        var random = SeededRandom(seed: 3)
        for _ in 0..<3_000 {
            let moment = Timestamp(microseconds: random.number(-60_000_000_000_000_000...250_000_000_000_000_000))
            #expect(Timestamp(rfc3339: moment.rfc3339) == moment)
            #expect(Timestamp(rfc3339: String(moment.rfc3339.prefix(random.number(0...18)))) == nil)
        }
    }
}

@Test func tagsSurviveBeingWrittenAsOneLine() {
    var random = SeededRandom(seed: 4)
    for _ in 0..<500 {
        let tags = (0..<random.number(0...4)).map { "t\($0)" + random.text() + "." }
        #expect(TagList.tags(in: TagList.text(of: tags)) == tags)
    }
}

@Test func aPasswordCannotBePrinted() {
    var dumped = ""
    dump([Password("marker")], to: &dumped)
    #expect(!"\(Password("marker")) \(String(reflecting: Password("marker"))) \(dumped)".contains("marker"))
}
