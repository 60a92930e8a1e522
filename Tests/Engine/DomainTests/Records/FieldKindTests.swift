import EngineFakes
import Foundation
import Testing

@testable import EngineDomain
@testable import EngineText
@testable import StrataDomain
@testable import StrataShopDomain
@testable import StrataTestSupport

struct FieldKindTests {
    private struct Sample: RecordFields {
        var due: Date?, weight = Decimal.zero, seen = 0
        static let fields: [Field<Self>] = [
            Field("due", \.due), Field("weight", \.weight, .places(3)), Field("seen", \.seen, .readOnly),
        ]
        static let collection = CollectionName("sample", plural: "samples")
        static let schema = Schema(Self.self)
    }

    /// One hour ahead of UTC, and two from 28 March to 31 October 2027.
    private static let summer = 1_806_195_600..<1_824_944_400
    private let berlin = LocalTime(
        offset: { summer.contains($0) ? 7_200 : 3_600 }, zoneName: { summer.contains($0) ? "CEST" : "CET" })

    @Test func everyKindReadsItsOwnSpellingBack() throws {
        var random = SeededRandom(seed: 23)
        let name = Sample.collection
        for _ in 1...300 {
            let places = random.number(0...6)
            let decimal = FieldKind.decimal(places: places)
            let ids = (0..<random.number(1...4)).map { _ in "x" + random.text(from: ["a", ",", "\\", "7", "한"]) }
            let moment = random.number(-60_000_000_000...250_000_000_000) * 1_000_000 + random.pick([0, 1, 999_000])
            let samples: [(FieldKind, FieldValue)] = [
                (.text, .text("x" + random.text() + "x")),
                (.wholeNumber, .number(random.number(FieldInfo.anyWholeNumber))),
                (.price, .number(random.number(0...99_999_999_999))), (.yesOrNo, .number(random.number(0...1))),
                (.dateTime, .number(moment)),
                (.date, .text(String(Timestamp(microseconds: moment).rfc3339.prefix(10)))),
                (decimal, .number(random.number(FieldInfo.anyWholeNumber) / decimal.unit * decimal.unit)),
                (.choice(["a", "b"]), .text(random.pick(["a", "b"]))), (.reference(to: name), .text(ids[0])),
                (.tags, .list(Set(ids).sorted())), (.references(to: name), .list(Set(ids).sorted())),
            ]
            for (kind, value) in samples {
                let text = kind.text(of: value)
                #expect(try kind.value(typed: text, maximum: 200, range: FieldInfo.anyWholeNumber) == value, "\(text)")
                #expect(kind == .yesOrNo || kind.value(written: text) == value, "\(text)")
            }
            let local = Timestamp(
                microseconds: random.pick([1_806_195_600, 1_824_944_400]) * 1_000_000 + random.number(-120...120)
                    * 60_000_000)
            #expect(try berlin.moment(typed: berlin.text(of: local)) == local)
        }
    }

    @Test func aLocalTimeThatIsSkippedOrRepeatedIsRefused() throws {
        #expect(try berlin.moment(typed: "2027-01-05 9:30").rfc3339 == "2027-01-05T08:30:00Z")
        #expect(throws: LocalTime.Fault.skippedTime) { try berlin.moment(typed: "2027-03-28 02:30") }
        #expect(throws: LocalTime.Fault.repeatedTime(["2027-10-31 02:30+02:00", "2027-10-31 02:30+01:00"])) {
            try berlin.moment(typed: "2027-10-31 02:30")
        }
    }

    @Test(arguments: [("2027-01-05", 24), ("2027-03-28", 23), ("2027-10-31", 25)])
    func aDayIsAsLongAsTheClockMakesIt(date: String, hours: Int) throws {
        let day = try #require(berlin.day(date))
        #expect(day.upperBound - day.lowerBound == .seconds(hours * 3_600))
    }

    @Test(arguments: [
        ("due", "banana", InputFault.notATime), ("due", "2027-02-30 09:30", .notATime),
        ("due", "2027-01-05", .notATime),
        ("weight", "0.1255", .notADecimal(places: 3)), ("weight", "1e3", .notADecimal(places: 3)),
        ("weight", "1,250", .ambiguousComma("1,250")), ("seen", "1", .readOnly),
    ])
    func aBadValueNamesItsField(field: String, text: String, fault: InputFault) {
        #expect(Sample.schema.apply([field: text], to: nil).errors == [FieldError(field, .input(fault))])
    }

    @Test func aTypedValueThatItsFieldCannotHoldIsRefusedAndNotRounded() async {
        let repository = FakeRecordRepository([Record<Sample>]())
        await #expect(throws: AppError.invalid("weight", .input(.notADecimal(places: 3)))) {
            try await DefaultRecordUseCase<Sample>(repository: repository).add { $0.weight = Decimal(1) / 3 }
        }
        #expect(repository.records.isEmpty)
    }

    @Test(arguments: [
        ("2027-01-05 09:30 CET", "2027-01-05T08:30:00Z"), ("2027-01-05 09:30 UTC", "2027-01-05T09:30:00Z"),
        ("2027-10-31 02:30 CEST", "2027-10-31T00:30:00Z"), ("2027-01-05 09:30 +03", "2027-01-05T06:30:00Z"),
        ("2027-01-05 09:30 CEST", nil), ("2027-01-05 09:30 PST", nil),
    ])
    func aTimeCanBeTypedAsItIsPrinted(text: String, moment: String?) {
        #expect((try? berlin.moment(typed: text))?.rfc3339 == moment)
    }

    @Test(arguments: [("09:30", "09:31:00"), ("09:30:10", "09:30:11")])
    func aTypedMinuteOrSecondMeansAllOfIt(time: String, next: String) throws {
        let filter = try #require(try ItemFields.schema.filters(["created_at>2027-01-05 \(time) UTC"]).first)
        #expect(filter.comparison == .atLeast)
        #expect(filter.value.number == Timestamp(rfc3339: "2027-01-05T\(next)Z")?.microseconds)
    }

    @Test(arguments: [
        (1, "2027-01-04 23:00:00.000Z"), (-8, "2027-01-05 08:00:00.000Z"), (-8, "2027-01-05 00:00:00.000Z"),
        (13, "2027-01-04 11:00:00.000Z"),
    ])
    func aDayThatWasPickedOnAnAdminPageIsReadInAnyZone(hours: Int, stored: String) throws {
        let moment = try #require(Timestamp(rfc3339: stored))
        #expect(LocalTime(offset: { _ in hours * 3_600 }).date(storedAs: moment) == CalendarDate("2027-01-05"))
        #expect(FieldKind.date.value(written: stored) != nil)
    }
}
