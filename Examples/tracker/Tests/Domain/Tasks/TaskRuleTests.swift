import EngineFakes
import Testing
import TrackerDomain

struct TaskRuleTests {
    let repository = FakeRecordRepository([Record<TaskFields>]())
    let input = [
        "title": "Sample", "project": "7", "labels": "7", "due": "2026-03-01T09:30:00Z", "hours": "-3", "done": "yes",
    ]

    @Test func goodInputIsSavedAndBadInputNeverLeaves() async throws {
        let useCase = DefaultRecordUseCase<TaskFields>(repository: repository)
        var bad = input
        bad["title"] = String(repeating: "x", count: 10_001)
        await #expect(throws: AppError.self) { try await useCase.add(bad) }
        _ = try await useCase.add(input)
        #expect(repository.records.count == 1)
    }
}
