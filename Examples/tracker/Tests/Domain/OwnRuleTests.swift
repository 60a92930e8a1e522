import EngineDomain
import Foundation
import Testing
import TrackerDomain

@Test func aPhoneNumberIsComparedAsItIsStored() {
    let stored = ProjectFields.schema.apply(["name": "a", "phone": "+44 20 7946 0000"], to: nil).values
    #expect(ProjectFields.schema.apply(["phone": "+44 (20) 7946-0000"], to: stored).values == stored)
    #expect(ProjectFields.schema.apply(["phone": "banana"], to: stored).errors.map(\.field) == ["phone"])
}

@Test(arguments: [(false, [String]()), (true, ["hours"])])
func aTaskThatIsDoneKeepsItsHours(isDone: Bool, refused: [String]) {
    var task = TaskFields()
    task.done = isDone
    #expect(TaskFields.schema.apply(["hours": "2"], to: FieldValues(task)).errors.map(\.field) == refused)
}
