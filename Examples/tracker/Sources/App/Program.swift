import EngineShell
import TrackerCommands
import TrackerData
import TrackerDomain

/// The one place that joins the layers.
@main
enum Program: EngineApp {
    static let definition = AppDefinition(name: "Tracker", collections: collections, backends: [TrackerBackend()])

    static func commands(from parts: AppParts) -> [any CommandGroup] {
        [TaskCommands(parts.commands(for: TaskFields.self), tasks: parts.provider { $0[TaskFields.self] })]
    }
}
