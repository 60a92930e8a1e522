import EngineFakes
import StrataShopData
import Testing

@testable import EngineData
@testable import EngineDomain
@testable import StrataData
@testable import StrataDataTestSupport
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataShopDomain

struct RemoteBatchesTests {
    /// Sends two deletes.
    private func outcome(_ reply: StubTransport.Reply) async throws -> String {
        let api = StubTransport(["POST /batch": [reply]]).api(ReferenceBackend.forEngine)
        let batches = try #require(
            RemoteBatches(
                api: api,
                repositories: [RemoteRecordRepository(.items, api: api, endpoints: ReferenceBackend.forEngine)]))
        let entries = [1, 2].map {
            OutboxEntry(number: $0, write: .delete(ItemRecord.sample("\($0)").erased), key: "k\($0)", state: .queued)
        }
        let outcome = try await batches.save(entries)
        guard case .answered(let answers) = outcome else { return "\(outcome)" }
        return answers.map { if case .failure(let error) = $0 { error.summary } else { "saved" } }.joined(
            separator: ", ")
    }

    @Test(arguments: [(404, "noRoute"), (413, "tooLarge"), (400, "refused")])
    func aRefusalOfTheWholeBatchSaysHowToGoOn(status: Int, expected: String) async throws {
        #expect(try await outcome(.status(status)) == expected)
    }

    @Test func eachWriteGetsItsOwnAnswer() async throws {
        #expect(
            try await outcome(.status(200, #"{"responses":[{"status":204},{"status":403}]}"#)) == "saved, forbidden")
    }

    @Test func tooFewAnswersLeaveEveryWriteUnknown() async {
        await #expect(throws: AppError.outcomeUnknown(cause: .decoding(.field("responses")))) {
            try await outcome(.status(200, #"{"responses":[{"status":204}]}"#))
        }
    }

    @Test func aPartWithNoBodyIsSettledByReadingItsRecord() async throws {
        let times = #""version":2,"created_at":"2026-01-01T00:00:00Z","updated_at":"2026-01-01T00:00:00Z""#
        let api = StubTransport([
            "POST /batch": [
                .status(200, #"{"responses":[{"status":204},{"status":201,"headers":{"Location":"/items/1"}}]}"#)
            ],
            "GET /items/1": [.status(200, #"{"id":1,"name":"New","price":2,\#(times)}"#)],
        ]).api(ReferenceBackend.forEngine)
        let batches = try #require(
            RemoteBatches(
                api: api,
                repositories: [RemoteRecordRepository(.items, api: api, endpoints: ReferenceBackend.forEngine)]))
        let fields = ItemRecord.sample(name: "New").erased.fields
        let entries = [Write.edit(ItemRecord.sample().erased, to: fields), .creating(fields)].enumerated().map {
            OutboxEntry(number: $0, write: $1, key: "k\($0)", state: .queued)
        }

        guard case .answered(let answers) = try await batches.save(entries) else { throw AppError.conflict(.refused) }
        #expect(try answers.map { try $0.get()?.version } == [2, 2])
    }
}
