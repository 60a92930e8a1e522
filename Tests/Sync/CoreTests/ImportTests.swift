import Foundation
import Testing

@testable import StrataTestSupport

/// The library's targets use no build plugin, so this test runs the plugin's check on them.
struct ImportTests {
    let folder = TemporaryFolder()

    private func check(_ target: String, files: [String]) async throws -> Child.Result {
        let script = Project.root + "/Plugins/LayerCheck/check-imports.sh"
        return try await Child(
            ["/bin/sh", script, Project.root + "/Engine/import-rules.sh", target, folder.path + "/stamp"] + files
        ).end()
    }

    @Test(arguments: [
        ("StrataSyncCore", "Sync/Core"), ("StrataSyncSQLite", "Sync/Core/SQLite"), ("StrataValues", "Support/Values"),
        ("StrataStorage", "Support/Storage"), ("StrataSync", "Sync/API"),
    ])
    func theLibraryImportsNeitherTheAppNorTheEngine(target: String, path: String) async throws {
        let files = try FileManager.default.subpathsOfDirectory(atPath: "\(Project.root)/\(path)")
            .filter { $0.hasSuffix(".swift") && !$0.hasPrefix("SQLite/") }.map { "\(Project.root)/\(path)/\($0)" }
        try #require(!files.isEmpty)
        #expect(try await check(target, files: files).errors == "")
        for module in ["StrataDomain", "EngineDomain"] {
            #expect(try await check(target, files: [folder.write("Bad.swift", "import " + module)]).status == 1)
        }
    }
}
