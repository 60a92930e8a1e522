import Foundation
import PackagePlugin

/// Makes a forbidden import a build error. SwiftPM alone lets a target import any module that happens to be built.
///
/// The scan is a build command, not plugin code, because SwiftPM reruns only a command when a source file changes.
@main
struct LayerCheck: BuildToolPlugin {
    func createBuildCommands(context: PluginContext, target: any Target) -> [Command] {
        let folder = URL(filePath: #filePath).deletingLastPathComponent()
        let script = folder.appending(path: "check-imports.sh")
        let rules = moreRules(beside: folder, for: context.package)
        let stamp = context.pluginWorkDirectoryURL.appending(path: "LayerCheck.swift")
        let sources = target.sourceModule?.sourceFiles(withSuffix: "swift").map(\.url) ?? []
        return [
            .buildCommand(
                displayName: "Checking the imports of \(target.name)",
                executable: URL(filePath: "/bin/sh"),
                arguments: [script.path, rules?.path ?? "", target.name, stamp.path] + sources.map(\.path),
                inputFiles: [script] + [rules].compactMap { $0 } + sources,
                outputFiles: [stamp])
        ]
    }

    /// A file with rules for targets that the script does not list. Nil if there is none.
    private func moreRules(beside pluginFolder: URL, for package: Package) -> URL? {
        // BEGIN engine
        // The package that is being built may be another one, which depends on this package.
        let root = pluginFolder.deletingLastPathComponent().deletingLastPathComponent()
        let isOwn = root.resolvingSymlinksInPath().path == package.directoryURL.resolvingSymlinksInPath().path
        let rules = root.appending(path: isOwn ? "Engine/import-rules.sh" : "Engine/app-import-rules.sh")
        if FileManager.default.fileExists(atPath: rules.path) { return rules }
        // END engine
        return nil
    }
}
