import Foundation
import PackagePlugin

/// Makes a forbidden import a build error. SwiftPM alone lets a target import any module that happens to be built.
///
/// The scan is a build command, not plugin code, because SwiftPM reruns only a command when a source file changes.
@main
struct LayerCheck: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) -> [Command] {
        // The package that is being built may be another one, which depends on this.
        let folder = URL(filePath: #filePath).deletingLastPathComponent()
        let root = folder.deletingLastPathComponent().deletingLastPathComponent()
        let isOwn = root.resolvingSymlinksInPath().path == context.package.directoryURL.resolvingSymlinksInPath().path
        let script = folder.appending(path: "check-imports.sh")
        let rules = root.appending(path: isOwn ? "Engine/import-rules.sh" : "Engine/app-import-rules.sh")
        let stamp = context.pluginWorkDirectoryURL.appending(path: "LayerCheck.swift")
        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        return [
            .buildCommand(
                displayName: "Checking the imports of \(target.name)",
                executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, rules.path, target.name, stamp.path] + sources.map(\.path),
                inputFiles: [script] + [rules].filter { FileManager.default.fileExists(atPath: $0.path) } + sources,
                outputFiles: [stamp])
        ]
    }
}
