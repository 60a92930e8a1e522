import Foundation
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataTestSupport

/// Dates and times are imported as spreadsheets save them.
struct DatesInFilesTests {
    private struct Visit: RecordFields {
        var name = "", day: CalendarDate?, due: Date?
        static let fields: [Field<Self>] = [Field("name", \.name), Field("day", \.day), Field("due", \.due)]
        static let collection = CollectionName("visit", plural: "visits")
        static let schema = Schema(Self.self)
    }

    let folder = TemporaryFolder()
    let device = FakeDevice(server: FakeServer(), schemas: [Visit.schema])

    private func importing(_ cells: [String], into column: String) async throws -> [String] {
        let rows = cells.enumerated().map { "Visit \($0);\($1)\n" }
        try await device.importing(folder.write("in.csv", "name;\(column)\n" + rows.joined()))
        let field = try #require(Visit.schema.field(column))
        return await device.server.records(in: Visit.collection).map { field.kind.shownText(of: $0.fields[field]) }
    }

    @Test(arguments: [
        ["20.01.2027 09:30", "04.02.2027 14:00"], ["1/20/2027 9:30", "2/4/2027 14:00"],
        ["1/20/2027 9:30:00 AM", "2/4/2027 2:00 pm"], ["2027/01/20 9:30", "2027/2/4 14:00"],
        ["20 Jan 2027 9:30", "February 4, 2027, 2:00 PM"], ["20-Jan-2027 09:30", "2027-02-04 14:00"],
    ])
    func aColumnOfTimesSettlesItsOwnOrder(cells: [String]) async throws {
        #expect(try await importing(cells, into: "due") == ["2027-01-20 09:30", "2027-02-04 14:00"])
    }

    @Test func aDateAloneIsTheStartOfThatDay() async throws {
        #expect(
            try await importing(["2027-01-20", "5/5/2027", "5/5/2027 12:15 AM"], into: "due") == [
                "2027-01-20 00:00", "2027-05-05 00:00", "2027-05-05 00:15",
            ])
    }

    @Test func aColumnOfDaysIsReadInTheSameWay() async throws {
        #expect(
            try await importing(["03/02/2027", "13/02/2027", "2027-02-14 00:00:00"], into: "day") == [
                "2027-02-03", "2027-02-13", "2027-02-14",
            ])
    }

    @Test(arguments: [
        (["03/02/2027", "04/02/2027"], ValidationError.file(.ambiguousDate)),
        (["03/02/2027", "13/02/2027", "02/13/2027"], .file(.ambiguousDate)),
        (["03/02/2027", "13 Feb 2027"], .file(.ambiguousDate)), (["1/15/27"], .file(.shortYear)),
        (["31/02/2027"], .input(.notADate)), (["15/01/2027 09:30"], .input(.notADate)),
    ])
    func aDateThatCannotBeKnownIsRefusedWithTheCause(cells: [String], cause: ValidationError) async throws {
        let error = await #expect(throws: AppError.self) { try await importing(cells, into: "day") }
        guard case .invalidInput(let errors) = error else { throw try #require(error) }
        #expect(errors.first?.reason.cause == cause && errors.first?.row == 2)
    }
}
