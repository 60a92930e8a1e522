// swift-tools-version: 6.2
import PackageDescription

// The plugin LayerCheck fails the build if a target imports a module that its layer may not use.
// The rules are in Plugins/LayerCheck/check-imports.sh.

let linuxOnly = TargetDependencyCondition.when(platforms: [.linux])
/// An iOS app builds without libcurl, and sends its requests through `URLSessionTransport`.
let notOnIOS = TargetDependencyCondition.when(platforms: [.linux, .macOS])

#if os(macOS)
    let isOnMac = true
#else
    let isOnMac = false
#endif

let package = Package(
    name: "Strata",
    platforms: [.macOS(.v15), .iOS(.v18)],
    products: [
        .executable(name: "strata", targets: ["StrataApp"]),
        .library(name: "StrataDomain", targets: ["StrataDomain"]),
        .library(name: "StrataInfrastructure", targets: ["StrataInfrastructure"]),
        .library(name: "StrataData", targets: ["StrataData"]),
        .library(name: "StrataPresentation", targets: ["StrataPresentation"]),
        .library(name: "StrataRoot", targets: ["StrataRoot"]),
        .library(name: "StrataFakes", targets: ["StrataFakes"]),
        .library(name: "StrataURLSession", targets: ["StrataURLSession"]),
    ],
    targets: [
        // The layers of the app.
        .target(name: "StrataDomain", dependencies: ["StrataValues"], path: "Sources/Domain"),
        .target(
            name: "StrataInfrastructure",
            dependencies: [
                "StrataStorage", .target(name: "StrataCOpenSSL", condition: linuxOnly),
                .target(name: "StrataCCurl", condition: notOnIOS),
            ], path: "Sources/Infrastructure"),
        .target(
            name: "StrataEndpoints", dependencies: ["StrataDomain", "StrataInfrastructure"],
            path: "Sources/Data/Endpoints"),
        .target(name: "StrataData", dependencies: ["StrataEndpoints"], path: "Sources/Data", exclude: ["Endpoints"]),
        .target(name: "StrataPresentation", dependencies: ["StrataDomain"], path: "Sources/Presentation/Models"),
        .target(
            name: "StrataTerminal", dependencies: ["StrataPresentation", "StrataCEdit"],
            path: "Sources/Presentation/Terminal"),
        .target(name: "StrataCommands", dependencies: ["StrataTerminal"], path: "Sources/Presentation/Commands"),
        .target(name: "StrataRoot", dependencies: ["StrataData"], path: "Sources/App/Root"),
        .target(
            name: "StrataShell", dependencies: ["StrataRoot", "StrataCommands", "StrataDemoServer"],
            path: "Sources/App/Shell"),
        .executableTarget(name: "StrataApp", dependencies: ["StrataShell"], path: "Sources/App/Executable"),

        // Code that supports the app. You do not need to read it to understand the app.
        .target(name: "StrataValues", path: "Support/Values"),
        // Only Apple's platforms read the privacy manifest. On Linux, a resource would link all of Foundation.
        .target(
            name: "StrataStorage",
            dependencies: ["StrataCSQLite", .target(name: "StrataCUnistring", condition: linuxOnly)],
            path: "Support/Storage",
            exclude: isOnMac ? [] : ["PrivacyInfo.xcprivacy"],
            resources: isOnMac ? [.copy("PrivacyInfo.xcprivacy")] : nil),
        // OpenSSL must come first. Swift Build keeps the condition of the first path to a module, and the path through
        // StrataInfrastructure is for Linux only.
        .target(
            name: "StrataDemoServer", dependencies: ["StrataCOpenSSL", "StrataInfrastructure", "StrataCCivetweb"],
            path: "Support/DemoServer"),
        .target(name: "StrataFakes", dependencies: ["StrataDomain"], path: "Support/Fakes"),
        .target(name: "StrataWebSocket", dependencies: ["StrataInfrastructure"], path: "Support/WebSocket"),
        .target(
            name: "StrataURLSession", dependencies: ["StrataInfrastructure", "StrataWebSocket"],
            path: "Support/URLSessionTransport"),

        // Tests, and the helpers that they share.
        .target(name: "StrataTestSupport", path: "Tests/TestSupport"),
        .target(name: "StrataDataTestSupport", dependencies: ["StrataData"], path: "Tests/DataTestSupport"),
        .target(name: "StrataShellTestSupport", dependencies: ["StrataTerminal"], path: "Tests/ShellTestSupport"),
        .testTarget(name: "DomainTests", dependencies: ["StrataTestSupport", "StrataFakes"]),
        .testTarget(name: "InfrastructureTests", dependencies: ["StrataTestSupport", "StrataURLSession"]),
        .testTarget(name: "DataTests", dependencies: ["StrataTestSupport", "StrataFakes", "StrataDataTestSupport"]),
        .testTarget(
            name: "PresentationTests", dependencies: ["StrataTestSupport", "StrataFakes", "StrataPresentation"]),
        .testTarget(
            name: "ShellTests",
            dependencies: ["StrataTestSupport", "StrataFakes", "StrataShellTestSupport", "StrataCommands"]),
        .testTarget(
            name: "RootTests",
            dependencies: ["StrataTestSupport", "StrataDataTestSupport", "StrataRoot", "StrataDemoServer"]),
        .testTarget(name: "DemoServerTests", dependencies: ["StrataTestSupport", "StrataDemoServer"]),
        .testTarget(name: "EndToEndTests", dependencies: ["StrataTestSupport", "StrataDemoServer"]),

        .plugin(name: "LayerCheck", capability: .buildTool(), exclude: ["check-imports.sh"]),

        // C libraries. On a Mac, pkg-config finds the ones that come from Homebrew, and the SDK has the others.
        .systemLibrary(
            name: "StrataCCivetweb", path: "Support/SystemLibraries/CCivetweb", pkgConfig: isOnMac ? "civetweb" : nil,
            providers: [.apt(["libcivetweb-dev"]), .brew(["civetweb"])]),
        .systemLibrary(
            name: "StrataCOpenSSL", path: "Support/SystemLibraries/COpenSSL", pkgConfig: isOnMac ? "libcrypto" : nil,
            providers: [.apt(["libssl-dev"]), .brew(["openssl@3"])]),
        .systemLibrary(
            name: "StrataCCurl", path: "Support/SystemLibraries/CCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
        .systemLibrary(name: "StrataCEdit", path: "Support/SystemLibraries/CEdit", providers: [.apt(["libedit-dev"])]),
        .systemLibrary(
            name: "StrataCSQLite", path: "Support/SystemLibraries/CSQLite", providers: [.apt(["libsqlite3-dev"])]),
        .systemLibrary(
            name: "StrataCUnistring", path: "Support/SystemLibraries/CUnistring",
            providers: [.apt(["libunistring-dev"])]),
    ]
)

// MARK: The sync library

// The app above builds without this section and the next one. The library depends on neither the app nor the engine.

package.products += [.library(name: "StrataSync", targets: ["StrataSync"])]

package.targets += [
    .target(name: "StrataSyncCore", dependencies: ["StrataValues"], path: "Sync/Core", exclude: ["SQLite"]),
    .target(name: "StrataSyncSQLite", dependencies: ["StrataSyncCore", "StrataStorage"], path: "Sync/Core/SQLite"),
    .target(name: "StrataSync", dependencies: ["StrataSyncSQLite"], path: "Sync/API"),
    .target(name: "StrataSyncTesting", dependencies: ["StrataSyncCore"], path: "Sync/Testing"),
    .testTarget(
        name: "SyncCoreTests", dependencies: ["StrataTestSupport", "StrataSyncTesting", "StrataSyncSQLite"],
        path: "Tests/Sync/CoreTests"),
    .testTarget(name: "SyncAPITests", dependencies: ["StrataTestSupport", "StrataSync"], path: "Tests/Sync/APITests"),
    .testTarget(name: "GiteaTests", dependencies: ["StrataTestSupport"], path: "Tests/Sync/GiteaTests"),
]

// MARK: The engine

package.traits = [
    .trait(name: "Engine", description: "The strata program is the full app. Without it, it is the plain one."),
    .default(enabledTraits: ["Engine"]),
]
for target in package.targets where target.name == "StrataApp" {
    target.dependencies.append(.target(name: "StrataShopShell", condition: .when(traits: ["Engine"])))
}

package.products += [
    .library(name: "EngineDomain", targets: ["EngineDomain"]),
    .library(name: "StrataEndpoints", targets: ["StrataEndpoints"]),
    .library(name: "StrataWebSocket", targets: ["StrataWebSocket"]),
    .library(name: "EngineEndpoints", targets: ["EngineEndpoints"]),
    .library(name: "EnginePresentation", targets: ["EnginePresentation"]),
    .library(name: "EngineRoot", targets: ["EngineRoot"]),
    .library(name: "EngineFakes", targets: ["EngineFakes"]),
    .library(name: "StrataShopDomain", targets: ["StrataShopDomain"]),
    .library(name: "StrataComposition", targets: ["StrataComposition"]),
    .plugin(name: "LayerCheck", targets: ["LayerCheck"]),

    // These need a terminal, so they are not for iOS.
    .library(name: "StrataTerminal", targets: ["StrataTerminal"]),
    .library(name: "EngineCommands", targets: ["EngineCommands"]),
    .library(name: "EngineShell", targets: ["EngineShell"]),
    .library(name: "EngineTesting", targets: ["EngineTesting"]),
]

package.targets += [
    .target(name: "EngineText", dependencies: ["StrataValues"], path: "Engine/Text"),
    .target(
        name: "EngineDomain", dependencies: ["EngineText", "StrataDomain", "StrataSyncCore"], path: "Engine/Domain"),
    .target(
        name: "EngineInfrastructure",
        dependencies: [
            "StrataInfrastructure", "StrataWebSocket", .target(name: "StrataCCurl", condition: notOnIOS),
            .target(name: "StrataCWslay", condition: notOnIOS), .target(name: "StrataCCSV", condition: notOnIOS),
            .target(name: "StrataCMalloc", condition: linuxOnly),
        ], path: "Engine/Infrastructure",
        // libcsv has no pkg-config file, and on Apple's platforms iconv is a separate library.
        linkerSettings: isOnMac
            ? [.unsafeFlags(["-L/opt/homebrew/lib"], .when(platforms: [.macOS])), .linkedLibrary("iconv")] : nil),
    .target(name: "EngineSync", dependencies: ["EngineDomain"], path: "Engine/Data/Sync"),
    .target(name: "EngineEndpoints", dependencies: ["StrataEndpoints", "EngineDomain"], path: "Engine/Data/Endpoints"),
    .target(
        name: "EngineData",
        dependencies: ["StrataData", "EngineInfrastructure", "EngineEndpoints", "EngineSync", "StrataSyncSQLite"],
        path: "Engine/Data", exclude: ["Endpoints", "Sync"]),
    .target(
        name: "EnginePresentation", dependencies: ["StrataPresentation", "EngineDomain"],
        path: "Engine/Presentation/Models"),
    .target(
        name: "EngineCommands", dependencies: ["EnginePresentation", "StrataCommands"],
        path: "Engine/Presentation/Commands"),
    // The root links EnginePresentation, which has the messages for the engine's own errors.
    .target(
        name: "EngineRoot", dependencies: ["EngineData", "EngineSync", "StrataRoot", "EnginePresentation"],
        path: "Engine/App/Root"),
    .target(
        name: "EngineShell", dependencies: ["StrataShell", "EngineRoot", "EngineCommands"], path: "Engine/App/Shell"),
    .target(
        name: "EngineFakes", dependencies: ["StrataFakes", "StrataSyncTesting", "EngineSync", "StrataShopDomain"],
        path: "Engine/Fakes"),
    .target(
        name: "EngineTesting", dependencies: ["EngineFakes", "StrataShellTestSupport", "EngineCommands", "EngineRoot"],
        path: "Engine/Testing"),

    // The shop is one app on the engine, as yours would be.
    .target(name: "StrataShopDomain", dependencies: ["EngineDomain"], path: "Engine/Shop/Domain"),
    .target(name: "StrataShopData", dependencies: ["EngineEndpoints", "StrataShopDomain"], path: "Engine/Shop/Data"),
    .target(
        name: "StrataShopCommands", dependencies: ["EngineCommands", "StrataShopDomain"], path: "Engine/Shop/Commands"),
    .target(
        name: "StrataComposition", dependencies: ["EngineRoot", "StrataShopData"], path: "Engine/Shop/Composition"),
    .target(
        name: "StrataShopShell", dependencies: ["EngineShell", "StrataComposition", "StrataShopCommands"],
        path: "Engine/Shop/Shell"),

    .testTarget(
        name: "EngineDomainTests", dependencies: ["StrataTestSupport", "EngineFakes"], path: "Tests/Engine/DomainTests"),
    .testTarget(
        name: "EngineInfrastructureTests",
        dependencies: ["StrataTestSupport", "EngineInfrastructure", "StrataURLSession"],
        path: "Tests/Engine/InfrastructureTests"),
    .testTarget(
        name: "EngineDataTests",
        dependencies: ["StrataTestSupport", "EngineFakes", "StrataDataTestSupport", "EngineData", "StrataShopData"],
        path: "Tests/Engine/DataTests"),
    .testTarget(
        name: "EnginePresentationTests", dependencies: ["StrataTestSupport", "EngineFakes", "EnginePresentation"],
        path: "Tests/Engine/PresentationTests"),
    .testTarget(
        name: "EngineShellTests", dependencies: ["StrataTestSupport", "EngineTesting", "StrataShopCommands"],
        path: "Tests/Engine/ShellTests"),
    .testTarget(
        name: "CompositionTests",
        dependencies: [
            "StrataTestSupport", "EngineFakes", "StrataDataTestSupport", "StrataComposition", "StrataDemoServer",
        ], path: "Tests/Engine/CompositionTests"),
    .testTarget(
        name: "EngineEndToEndTests",
        dependencies: ["StrataTestSupport", "EngineTesting", "StrataComposition", "EngineShell"],
        path: "Tests/Engine/EndToEndTests"),

    .systemLibrary(name: "StrataCMalloc", path: "Engine/SystemLibraries/CMalloc"),
    .systemLibrary(
        name: "StrataCCSV", path: "Engine/SystemLibraries/CCSV", providers: [.apt(["libcsv-dev"]), .brew(["libcsv"])]),
    .systemLibrary(
        name: "StrataCWslay", path: "Engine/SystemLibraries/CWslay", pkgConfig: isOnMac ? "libwslay" : nil,
        providers: [.apt(["libwslay-dev"]), .brew(["wslay"])]),
]

// MARK: Settings for every Swift target

for target in package.targets where target.type != .system && target.type != .plugin {
    target.swiftSettings = [
        .enableUpcomingFeature("InternalImportsByDefault"),
        .enableUpcomingFeature("MemberImportVisibility"),
        .enableUpcomingFeature("ExistentialAny"),
    ]
    // An app that adds the sync library is not asked to trust a plugin. ImportTests checks the library's imports.
    if !["StrataValues", "StrataStorage", "StrataSyncCore", "StrataSyncSQLite", "StrataSync"].contains(target.name) {
        target.plugins = ["LayerCheck"]
    }
}
