package import EngineDomain
import EngineEndpoints
import Foundation
package import StrataData
import StrataDomain
import StrataInfrastructure

extension DjangoBackend: SetupChecks {
    /// Checks whether the site honours `If-Match`, by sending an edit with a wrong ETag. Such a site answers 412. The
    /// edit's body is invalid on every site, so nothing is changed.
    package func checkSetup(of collections: [RemoteRecordRepository], through api: APIClient) async -> [RouteCheck] {
        var checks: [RouteCheck] = []
        for records in collections {
            let first = try? await records.page(of: RecordQuery(pageSize: 1), at: .number(1)).value.elements.first
            let title = "If-Match on \(records.collection.path), which closes the race between two edits"
            guard let id = first?.id else {
                checks.append(RouteCheck(notChecked: title, because: "It needs a record to try it on."))
                continue
            }
            let edit = Endpoint<Void>(
                .patch, [records.collection.path, id, ""], headers: ["If-Match": "\"none\""],
                body: HTTPBody(contentType: "application/json", segments: [.bytes(.init("[]".utf8))]))
            let isClosed = await capture { () async throws(AppError) in
                guard try await records.fetch(id).reply.headers["etag"]?.hasPrefix("\"") == true else { return false }
                return try await api.send(edit.expecting(400, 412).withReply, to: .read()).reply.status == 412
            }
            checks.append(
                RouteCheck(
                    title, isClosed,
                    else:
                        "Two edits at the same moment can overwrite each other. Examples/django/shop/etags.py has the cure."
                ))
        }
        return checks
    }
}
