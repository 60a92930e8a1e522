import EngineEndpoints
import Foundation
import Testing
import TrackerData
import TrackerDomain

struct TaskWireTests {
    @Test func itIsListedAndItsFieldsAreReadFromTheWire() throws {
        let reply = """
            {
                "id": "1",
                "title": "Sample",
                "project": "7",
                "labels": [
                    "7"
                ],
                "due": "2026-03-01T09:30:00Z",
                "hours": "-3",
                "done": true,
                "created_at": "2026-01-01T00:00:00Z",
                "updated_at": "2026-01-01T00:00:00Z"
            }
            """
        let collection = try #require(collections.first { $0.schema == TaskFields.schema })
        let record = try RecordJSON(collection).record(in: HTTPResponse(200, body: Data(reply.utf8)))
        let expected = TaskFields.schema.apply(
            [
                "title": "Sample", "project": "7", "labels": "7", "due": "2026-03-01T09:30:00Z", "hours": "-3",
                "done": "yes",
            ], to: nil
        ).values
        #expect(record.fields.fields(differingFrom: expected).map(\.name) == [])
    }
}
