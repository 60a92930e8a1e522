package import EngineDomain

extension RecordAction<TaskFields> {
    package static let complete = RecordAction("complete") { $0.done = true }
}
