import EngineShell
import SampleCommands
import SampleData

/// The one place that joins the layers.
@main
enum Program: EngineApp {
    static let definition = AppDefinition(name: "Sample", version: "0.1.0", collections: collections)

    static func commands(from parts: AppParts) -> [any CommandGroup] {
        [AboutCommand()]
    }
}
