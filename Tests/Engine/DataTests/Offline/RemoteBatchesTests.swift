import EngineFakes
import ShopData
import Testing

@testable import DataLayer
@testable import DataTestSupport
@testable import Domain
@testable import EngineData
@testable import EngineDomain
@testable import Infrastructure
@testable import ShopDomain

struct RemoteBatchesTests {
    /// Sends two deletes.
    private func outcome(_ reply: StubTransport.Reply) async throws -> String {
        let api = StubTransport(["POST /batch": [reply]]).api()
        let batches = try #require(
            RemoteBatches(
                api: api, repositories: [RemoteRecordRepository(.items, api: api, endpoints: ReferenceBackend())]))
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
}
