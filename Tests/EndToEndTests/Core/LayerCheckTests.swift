import Foundation
import Testing

@testable import StrataTestSupport

struct LayerCheckTests {
    let folder = TemporaryFolder()

    private func check(
        _ target: String, _ source: String, in file: String = "File.swift", rules: String = ""
    ) async throws -> Child.Result {
        try await Child([
            "/bin/sh", Project.root + "/Plugins/LayerCheck/check-imports.sh", rules,
            target, folder.path + "/stamp",
            try folder.write(file, source),
        ]).end()
    }

    @Test(arguments: [
        "import StrataInfrastructure", "import struct StrataInfrastructure.HTTPStatus",
        "@preconcurrency private import StrataInfrastructure",
        "@_spi(X) @_implementationOnly import StrataInfrastructure",
        "import StrataDomain; import /* x */ `StrataInfrastructure`",
        "import\n  StrataInfrastructure",
    ])
    func everySpellingOfAForbiddenImportIsRefused(line: String) async throws {
        let result = try await check("StrataPresentation", "import Foundation\n" + line)
        #expect(
            result.status == 1
                && result.errors.contains(
                    "File.swift:2: error: layer rule: StrataPresentation may not import StrataInfrastructure")
        )
    }

    @Test func dataMayUseInfrastructureAndMayNotExposeIt() async throws {
        #expect(
            try await check(
                "StrataData",
                "import StrataInfrastructure\n// import StrataPresentation\nlet a = \"import StrataPresentation\""
            ).status == 0)
        for line in ["public import StrataInfrastructure", "@_exported import StrataInfrastructure"] {
            #expect(try await check("StrataData", line).status == 1)
        }
    }

    // BEGIN engine
    private let rulesFolder = Project.root + "/Engine/"

    @Test(arguments: [
        "StrataDomain", "StrataData", "StrataPresentation", "StrataTerminal", "StrataCommands", "StrataRoot",
        "StrataShell", "StrataApp", "DataTests",
    ])
    func theAppMayNotImportTheEngine(target: String) async throws {
        for module in ["EngineDomain", "StrataComposition", "EngineShell"] {
            #expect(
                try await check(target, "import " + module, rules: rulesFolder + "import-rules.sh").errors.contains(
                    "may not import " + module))
        }
    }

    @Test(arguments: [("EngineShell", Int32(0)), ("StrataComposition", 1)])
    func mainMayImportTheEnginesShellAndNoMoreOfIt(module: String, status: Int32) async throws {
        #expect(
            try await check("StrataApp", "import " + module, in: "Main.swift", rules: rulesFolder + "import-rules.sh")
                .status == status)
    }

    @Test(
        arguments: [
            ("MyData", "import MyDomain; import StrataInfrastructure", Int32(0)),
            ("MyData", "public import StrataInfrastructure", 1),
            ("MyDomain", "import MyData", 1), ("MyPresentation", "import StrataInfrastructure", 1),
            ("MyCommands", "import MyData", 1), ("MyApp", "import MyData", 0), ("MyThings", "", 1),
        ])
    func anAppsLayerIsKnownByTheEndOfItsName(target: String, source: String, status: Int32) async throws {
        #expect(try await check(target, source, rules: rulesFolder + "app-import-rules.sh").status == status)
    }
    // END engine

    /// A package with Strata's plugin, and two layers of one line each.
    @Test func aForbiddenImportBreaksAPlainBuild() async throws {
        try FileManager.default.copyItem(atPath: Project.root + "/Plugins", toPath: folder.path + "/Plugins")
        try folder.write(
            "Package.swift",
            """
            // swift-tools-version: 6.2
            import PackageDescription
            let package = Package(name: "P", targets: [
                .target(name: "StrataInfrastructure"), .target(name: "StrataPresentation", dependencies: ["StrataInfrastructure"], plugins: ["LayerCheck"]),
                .plugin(name: "LayerCheck", capability: .buildTool(), exclude: ["check-imports.sh"])])
            """)
        try folder.write("Sources/StrataInfrastructure/A.swift", "")
        for (source, status) in [("", Int32(0)), ("import StrataInfrastructure", 1)] {
            try folder.write("Sources/StrataPresentation/B.swift", source)
            let result = try await Child(["swift", "build", "--package-path", folder.path]).end()
            #expect(
                result.status == status
                    && (result.output + result.errors).contains("B.swift:1: error: layer rule") == (status == 1))
        }
    }
}
