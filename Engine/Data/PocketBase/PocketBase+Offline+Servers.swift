package import EngineDomain
import EngineEndpoints
package import StrataData
import StrataDomain
import StrataInfrastructure

/// Checks that the server is set up as in Examples/pocketbase, without changing anything on it.
extension PocketBaseBackend: SetupChecks {
    private static let example = "Examples/pocketbase"

    package func checkSetup(of collections: [RemoteRecordRepository], through api: APIClient) async -> [RouteCheck] {
        var checks: [RouteCheck] = []
        func check(_ name: String, _ outcome: Result<Bool, AppError>, else advice: String) {
            checks.append(RouteCheck(name, outcome, else: advice))
        }
        check("the field users.bio", await api.answers(sorted("users", by: "bio")), else: "Add it, as plain text.")
        let hasBatches = await api.answers(batch([]).expecting(400))
        check(
            "the batch API", hasBatches,
            else:
                "Turn it on under Settings, Application. Until then, two edits at the same moment can overwrite each other."
        )
        for records in collections {
            let name = records.collection.path
            let exists = await api.answers(sorted(name, by: "id"))
            check(
                "the collection \(name)", exists,
                else: "Add it by its migration in \(Self.example)/pb_migrations, with rules that let its owner in.")
            guard exists == .success(true) else { continue }
            let json = json(records.collection)
            let keys =
                records.schema.fields.map(json.key) + ["created", "updated"]
                + (records.schema.hasPicture ? ["image"] : [])
            for key in keys where await api.answers(sorted(name, by: key)) == .success(false) {
                let advice = "Add it. PocketBase drops what is sent for a field that it lacks."
                checks.append(
                    RouteCheck(route: "the field \(name).\(key)", problem: .decoding(.field(key)), advice: advice))
            }
            let feed = sorted(name + "_changes", by: "number").expecting(410)
            check(
                "the collection \(name)_changes", await api.answers(feed),
                else:
                    "Add it with its triggers, as \(Self.example)/pb_hooks/synced.js does. Until then, each list reads "
                    + "every record, and a create whose request was lost waits for you.")
            if let isWhole = await feedIsWhole(of: name, through: api) {
                check(
                    "a row in \(name)_changes for each record", .success(isWhole),
                    else:
                        "The table was trimmed or emptied, or its triggers are missing, as after an import of collections. "
                        + "\(Self.example)/README.md says how to fill it. Until then, each list reads every record.")
            }
            for (rule, method) in [("update", HTTPRequest.Method.patch), ("delete", .delete)] {
                let title = "a version check in the \(rule) rule of \(name)"
                let status =
                    hasBatches == .success(true) ? await statusOfStaleWrite(method, to: records, through: api) : nil
                guard let status else {
                    checks.append(
                        RouteCheck(notChecked: title, because: "It needs the batch API, and a record to try it on."))
                    continue
                }
                let add =
                    #"Add: && (@request.query.if_updated = "" || (@request.query.if_updated = updated && updated != @now))"#
                let unlock = "Only superusers may write. Set its rules as \(Self.example)/pb_hooks/synced.js does."
                check(title, .success(status == 404), else: status == 403 ? unlock : add)
            }
        }
        return checks
    }

    private struct Count: Decodable {
        let totalItems: Int
    }

    /// Whether the feed table has a row for each record. Nil if the rows cannot be counted.
    private func feedIsWhole(of name: String, through api: APIClient) async -> Bool? {
        func count(_ collection: String, where filter: String?) async -> Int? {
            let endpoint = Endpoint<Count>(
                .get, path(collection, "records"), query: ["perPage": "1", "filter": filter])
            return (try? await api.send(endpoint, to: .read()))?.totalItems
        }
        guard let rows = await count(name + "_changes", where: "record!=''"),
            let records = await count(name, where: nil)
        else { return nil }
        return rows == records
    }

    private func sorted(_ collection: String, by field: String) -> Endpoint<Void> {
        var endpoint = Endpoint<Void>(.get, path(collection, "records"))
        endpoint.query = [("sort", field), ("perPage", "1"), ("skipTotal", "1")]
        return endpoint
    }

    /// Returns the status that the server gives to a write with an outdated version, or nil if that cannot be tested.
    /// The write is sent in a batch whose last request always fails, so the whole batch is rolled back. If the
    /// collection is empty, the batch creates a record first.
    private func statusOfStaleWrite(
        _ method: HTTPRequest.Method, to records: RemoteRecordRepository, through api: APIClient
    )
        async -> Int?
    {
        let collection = records.collection
        let key = uniqueID()
        var sample = Write.creating(FieldValues(records.schema) { $0.kind == .text ? .text("check") : $0.defaultValue })
            .base
        var entries: [BatchEntry] = []
        if let first = try? await records.page(of: RecordQuery(pageSize: 1), at: .number(1)).value.elements.first {
            sample.id = first.id
        } else {
            entries.append(save(.create(sample), in: collection, key: key).asBatchEntry())
            sample.id = chosenID(forKey: key) ?? ""
        }
        let index = entries.count
        entries.append(conditional(method, sample, in: collection, body: .json([:])).asBatchEntry())
        entries.append(Endpoint<Void>(.delete, path(collection.path, "records", "-")).asBatchEntry())
        let reply = try? await api.send(batch(entries).expecting(400).withReply, to: .read()).reply
        guard let failure = (try? reply?.decoded() as Refusal?)?.failureInBatch else { return nil }
        if failure.index < index { return failure.refusal.status == 403 ? 403 : nil }
        return failure.index == index ? failure.refusal.status : 200
    }
}

extension APIClient {
    /// False if the request is refused.
    fileprivate func answers(_ endpoint: Endpoint<Void>) async -> Result<Bool, AppError> {
        do { try await send(endpoint, to: .read()) } catch {
            return error.isRefusal ? .success(false) : .failure(error)
        }
        return .success(true)
    }
}
