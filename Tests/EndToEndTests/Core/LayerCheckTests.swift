import Foundation
import Testing

@testable import TestSupport

struct LayerCheckTests {
    let folder = TemporaryFolder()

    private func check(
        _ target: String, _ source: String, in file: String = "File.swift", rules: String = "import-rules.sh"
    ) async throws -> Child.Result {
        try await Child([
            "/bin/sh", Project.root + "/Plugins/LayerCheck/check-imports.sh", Project.root + "/Engine/" + rules,
            target, folder.path + "/stamp",
            try folder.write(file, source),
        ]).end()
    }

    @Test(arguments: [
        "import Infrastructure", "import struct Infrastructure.HTTPStatus",
        "@preconcurrency private import Infrastructure",
        "@_spi(X) @_implementationOnly import Infrastructure", "import Domain; import /* x */ `Infrastructure`",
        "import\n  Infrastructure",
    ])
    func everySpellingOfAForbiddenImportIsRefused(line: String) async throws {
        let result = try await check("Presentation", "import Foundation\n" + line)
        #expect(
            result.status == 1
                && result.errors.contains("File.swift:2: error: layer rule: Presentation may not import Infrastructure")
        )
    }

    @Test func dataMayUseInfrastructureAndMayNotExposeIt() async throws {
        #expect(
            try await check(
                "DataLayer", "import Infrastructure\n// import Presentation\nlet a = \"import Presentation\""
            ).status == 0)
        for line in ["public import Infrastructure", "@_exported import Infrastructure"] {
            #expect(try await check("DataLayer", line).status == 1)
        }
    }

    @Test(arguments: [
        "Domain", "DataLayer", "Presentation", "Terminal", "Commands", "AppRoot", "AppShell", "App", "DataTests",
    ])
    func theAppMayNotImportTheEngine(target: String) async throws {
        for module in ["EngineDomain", "Composition", "EngineShell"] {
            #expect(try await check(target, "import " + module).errors.contains("may not import " + module))
        }
    }

    @Test(arguments: [("EngineShell", Int32(0)), ("Composition", 1)])
    func mainMayImportTheEnginesShellAndNoMoreOfIt(module: String, status: Int32) async throws {
        #expect(try await check("App", "import " + module, in: "Main.swift").status == status)
    }

    @Test(
        .enabled(if: FileManager.default.fileExists(atPath: Project.root + "/Engine")),
        arguments: [
            ("MyData", "import MyDomain; import Infrastructure", Int32(0)),
            ("MyData", "public import Infrastructure", 1),
            ("MyDomain", "import MyData", 1), ("MyPresentation", "import Infrastructure", 1),
            ("MyCommands", "import MyData", 1), ("MyApp", "import MyData", 0), ("MyThings", "", 1),
        ])
    func anAppsLayerIsKnownByTheEndOfItsName(target: String, source: String, status: Int32) async throws {
        #expect(try await check(target, source, rules: "app-import-rules.sh").status == status)
    }

    /// A package with Strata's plugin, and two layers of one line each.
    @Test func aForbiddenImportBreaksAPlainBuild() async throws {
        try FileManager.default.copyItem(atPath: Project.root + "/Plugins", toPath: folder.path + "/Plugins")
        try folder.write(
            "Package.swift",
            """
            // swift-tools-version: 6.2
            import PackageDescription
            let package = Package(name: "P", targets: [
                .target(name: "Infrastructure"), .target(name: "Presentation", dependencies: ["Infrastructure"], plugins: ["LayerCheck"]),
                .plugin(name: "LayerCheck", capability: .buildTool(), exclude: ["check-imports.sh"])])
            """)
        try folder.write("Sources/Infrastructure/A.swift", "")
        for (source, status) in [("", Int32(0)), ("import Infrastructure", 1)] {
            try folder.write("Sources/Presentation/B.swift", source)
            let result = try await Child(["swift", "build", "--package-path", folder.path]).end()
            #expect(
                result.status == status
                    && (result.output + result.errors).contains("B.swift:1: error: layer rule") == (status == 1))
        }
    }
}
