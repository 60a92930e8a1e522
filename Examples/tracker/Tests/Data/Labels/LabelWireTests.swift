import EngineEndpoints
import Foundation
import Testing
import TrackerData
import TrackerDomain

struct LabelWireTests {
    @Test func itIsListedAndItsFieldsAreReadFromTheWire() throws {
        let reply = """
            {
                "id": "1",
                "name": "Sample",
                "created_at": "2026-01-01T00:00:00Z",
                "updated_at": "2026-01-01T00:00:00Z"
            }
            """
        let collection = try #require(collections.first { $0.schema == LabelFields.schema })
        let record = try RecordJSON(collection).record(in: HTTPResponse(200, body: Data(reply.utf8)))
        let expected = LabelFields.schema.apply(["name": "Sample"], to: nil).values
        #expect(record.fields.fields(differingFrom: expected).map(\.name) == [])
    }
}
