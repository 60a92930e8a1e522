import EngineFakes
import Testing
import TrackerDomain

struct LabelRuleTests {
    let repository = FakeRecordRepository([Record<LabelFields>]())
    let input = ["name": "Sample"]

    @Test func goodInputIsSavedAndBadInputNeverLeaves() async throws {
        let useCase = DefaultRecordUseCase<LabelFields>(repository: repository)
        var bad = input
        bad["name"] = String(repeating: "x", count: 10_001)
        await #expect(throws: AppError.self) { try await useCase.add(bad) }
        _ = try await useCase.add(input)
        #expect(repository.records.count == 1)
    }
}
