import EngineFakes
import Testing
import TrackerDomain

struct ProjectRuleTests {
    let repository = FakeRecordRepository([Record<ProjectFields>]())
    let input = ["name": "Sample", "phone": "+442079460000"]

    @Test func goodInputIsSavedAndBadInputNeverLeaves() async throws {
        let useCase = DefaultRecordUseCase<ProjectFields>(repository: repository)
        var bad = input
        bad["name"] = String(repeating: "x", count: 10_001)
        await #expect(throws: AppError.self) { try await useCase.add(bad) }
        _ = try await useCase.add(input)
        #expect(repository.records.count == 1)
    }
}
