import Foundation
import PackagePlugin

/// Makes a forbidden import a build error. SwiftPM alone lets a target import any module that happens to be built.
///
/// The scan is a build command, not plugin code, because SwiftPM reruns only a command when a source file changes.
@main
struct LayerCheck: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) -> [Command] {
        let script = context.package.directoryURL.appending(path: "Plugins/LayerCheck/check-imports.sh")
        let engineRules = [context.package.directoryURL.appending(path: "Engine/import-rules.sh")]
        let stamp = context.pluginWorkDirectoryURL.appending(path: "LayerCheck.swift")
        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        return [
            .buildCommand(
                displayName: "Checking the imports of \(target.name)",
                executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, target.name, stamp.path] + sources.map(\.path),
                inputFiles: [script] + engineRules.filter { FileManager.default.fileExists(atPath: $0.path) } + sources,
                outputFiles: [stamp])
        ]
    }
}
