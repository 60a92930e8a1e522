// swift-tools-version: 6.2
import PackageDescription

let strictSettings: [SwiftSetting] = [
    .enableUpcomingFeature("InternalImportsByDefault"),
    .enableUpcomingFeature("MemberImportVisibility"),
    .enableUpcomingFeature("ExistentialAny"),
]

/// A target whose imports are checked on every build. The rules are in Plugins/LayerCheck.
func checked(
    _ name: String, at path: String, except: [String] = [], _ names: [String] = [], and more: [Target.Dependency] = []
) -> Target {
    .target(
        name: name, dependencies: names.map { .target(name: $0) } + more, path: path, exclude: except,
        swiftSettings: strictSettings,
        plugins: ["LayerCheck"])
}

func tests(_ name: String, at path: String? = nil, _ names: [String]) -> Target {
    .testTarget(
        name: name, dependencies: (["TestSupport"] + names).map { .target(name: $0) }, path: path,
        swiftSettings: strictSettings, plugins: ["LayerCheck"])
}

func libraries(_ names: String...) -> [Product] { names.map { .library(name: $0, targets: [$0]) } }

#if os(macOS)
    let isOnMac = true
#else
    let isOnMac = false
#endif

/// A C library. On a Mac, the SDK has those with no formula, and pkg-config's files say where Homebrew has the others.
func system(
    _ name: String, in folder: String = "Support", debian package: String, brew formula: String? = nil,
    pkgConfig: String? = nil
) -> Target {
    .systemLibrary(
        name: name, path: "\(folder)/SystemLibraries/\(name)", pkgConfig: isOnMac ? pkgConfig : nil,
        providers: [.apt([package])] + (formula.map { [.brew([$0])] } ?? []))
}

/// An iOS app takes the layers without these libraries, and sends through `URLSessionTransport`.
func on(_ platforms: [Platform], _ names: String...) -> [Target.Dependency] {
    names.map { .target(name: $0, condition: .when(platforms: platforms)) }
}

let layers = ["Domain", "Infrastructure", "Endpoints", "DataLayer", "Presentation"]
let shell = ["Terminal", "Commands"]

let infrastructure = checked(
    "Infrastructure", at: "Sources/Infrastructure", ["CSQLite"],
    and: on([.linux], "COpenSSL", "CUnistring") + on([.linux, .macOS], "CCurl"))
// Only Apple's platforms read the manifest. On Linux, a resource would link all of Foundation into the program.
if isOnMac {
    infrastructure.resources = [.copy("PrivacyInfo.xcprivacy")]
} else {
    infrastructure.exclude = ["PrivacyInfo.xcprivacy"]
}

let executable = Target.executableTarget(
    name: "App", dependencies: ["AppShell"], path: "Sources/App/Executable", swiftSettings: strictSettings,
    plugins: ["LayerCheck"])

let package = Package(
    name: "Strata",
    platforms: [.macOS(.v15), .iOS(.v18)],
    products: [.executable(name: "strata", targets: ["App"])]
        + libraries("Domain", "Infrastructure", "DataLayer", "Presentation", "AppRoot", "Fakes", "URLSessionTransport"),
    targets: [
        checked("Domain", at: "Sources/Domain"),
        infrastructure,
        checked("Endpoints", at: "Sources/Data/Endpoints", ["Domain", "Infrastructure"]),
        checked("DataLayer", at: "Sources/Data", except: ["Endpoints"], ["Domain", "Infrastructure", "Endpoints"]),
        checked("Presentation", at: "Sources/Presentation/Models", ["Domain"]),
        checked("Terminal", at: "Sources/Presentation/Terminal", ["Domain", "Presentation", "CEdit"]),
        checked("Commands", at: "Sources/Presentation/Commands", ["Domain", "Presentation", "Terminal"]),
        checked("AppRoot", at: "Sources/App/Root", ["Domain", "Infrastructure", "DataLayer"]),
        checked("AppShell", at: "Sources/App/Shell", layers + shell + ["AppRoot", "DemoServer"]),
        executable,

        // COpenSSL comes first. Swift Build keeps the condition of the first path to a module, which through
        // Infrastructure would be Linux only.
        checked("DemoServer", at: "Support/DemoServer", ["COpenSSL", "Infrastructure", "CCivetweb"]),
        checked("Fakes", at: "Support/Fakes", ["Domain"]),
        checked("URLSessionTransport", at: "Support/URLSessionTransport", ["Infrastructure"]),

        checked("TestSupport", at: "Tests/TestSupport"),
        checked("DataTestSupport", at: "Tests/DataTestSupport", ["Domain", "Infrastructure", "DataLayer"]),
        checked("ShellTestSupport", at: "Tests/ShellTestSupport", ["Terminal"]),
        tests("DomainTests", ["Fakes", "Domain"]),
        tests("InfrastructureTests", ["Infrastructure", "URLSessionTransport"]),
        tests("DataTests", ["Fakes", "DataTestSupport"]),
        tests("PresentationTests", ["Fakes", "Presentation"]),
        tests("ShellTests", ["Fakes", "ShellTestSupport", "Commands"]),
        tests("RootTests", ["DataTestSupport", "AppRoot", "DemoServer"]),
        tests("DemoServerTests", ["Infrastructure", "DemoServer"]),
        tests("EndToEndTests", ["DemoServer"]),

        .plugin(name: "LayerCheck", capability: .buildTool(), exclude: ["check-imports.sh"]),
        system("CCivetweb", debian: "libcivetweb-dev", brew: "civetweb", pkgConfig: "civetweb"),
        system("CCurl", debian: "libcurl4-openssl-dev"),
        system("CEdit", debian: "libedit-dev"),
        system("COpenSSL", debian: "libssl-dev", brew: "openssl@3", pkgConfig: "libcrypto"),
        system("CSQLite", debian: "libsqlite3-dev"),
        system("CUnistring", debian: "libunistring-dev"),
    ]
)

// MARK: The engine

// Everything above is the app, and builds without the rest of this file.

package.traits = [
    .trait(name: "Engine", description: "The strata program is the full app. Without it, it is the plain one."),
    .default(enabledTraits: ["Engine"]),
]
executable.dependencies.append(.target(name: "ShopShell", condition: .when(traits: ["Engine"])))

let engineInfrastructure = checked(
    "EngineInfrastructure", at: "Engine/Infrastructure", ["Infrastructure"],
    and: on([.linux, .macOS], "CCurl", "CWslay", "CCSV"))
// libcsv has no pkg-config file, and iconv is a library of its own there.
if isOnMac {
    engineInfrastructure.linkerSettings = [
        .unsafeFlags(["-L/opt/homebrew/lib"], .when(platforms: [.macOS])), .linkedLibrary("iconv"),
    ]
}

let engineData = ["DataLayer", "EngineInfrastructure", "EngineEndpoints", "EngineData"]
let engineShell = ["Domain", "Presentation", "EngineDomain", "EnginePresentation", "EngineCommands"] + shell

package.products += libraries(
    "EngineDomain", "Endpoints", "EngineEndpoints", "EnginePresentation", "EngineRoot", "EngineFakes")
// These need the terminal, so they are not for iOS.
package.products += libraries("Terminal", "EngineCommands", "EngineShell", "EngineTesting")
package.products += libraries("ShopDomain", "Composition") + [.plugin(name: "LayerCheck", targets: ["LayerCheck"])]
package.targets += [
    checked("EngineDomain", at: "Engine/Domain", ["Domain"]),
    engineInfrastructure,
    checked("EngineSender", at: "Engine/Sender", ["Domain", "EngineDomain"]),
    checked("EngineEndpoints", at: "Engine/Data/Endpoints", ["Endpoints", "EngineDomain"]),
    checked(
        "EngineData", at: "Engine/Data", except: ["Endpoints"],
        ["DataLayer", "EngineInfrastructure", "EngineEndpoints"]),
    checked("EnginePresentation", at: "Engine/Presentation/Models", ["Domain", "Presentation", "EngineDomain"]),
    checked(
        "EngineCommands", at: "Engine/Presentation/Commands",
        ["Domain", "Presentation", "EngineDomain", "EnginePresentation", "CEdit"] + shell),
    // It links EnginePresentation, which words the engine's own reasons for refusing a value.
    checked("EngineRoot", at: "Engine/App/Root", engineData + ["EngineSender", "AppRoot", "EnginePresentation"]),
    checked("EngineShell", at: "Engine/App/Shell", ["AppShell", "EngineRoot", "EngineCommands"]),
    checked("EngineFakes", at: "Engine/Fakes", ["Domain", "Fakes", "EngineDomain", "EngineSender", "ShopDomain"]),
    checked(
        "EngineTesting", at: "Engine/Testing", ["EngineFakes", "ShellTestSupport", "EngineCommands", "EngineRoot"]),

    // The shop is one app on the engine, as yours would be.
    checked("ShopDomain", at: "Engine/Shop/Domain", ["Domain", "EngineDomain"]),
    checked("ShopData", at: "Engine/Shop/Data", ["EngineEndpoints", "ShopDomain"]),
    checked("ShopCommands", at: "Engine/Shop/Commands", engineShell + ["ShopDomain"]),
    checked("Composition", at: "Engine/Shop/Composition", ["EngineRoot", "ShopData"]),
    checked("ShopShell", at: "Engine/Shop/Shell", ["EngineShell", "Composition", "ShopCommands"]),

    tests("EngineDomainTests", at: "Tests/Engine/DomainTests", ["EngineFakes"]),
    tests(
        "EngineInfrastructureTests", at: "Tests/Engine/InfrastructureTests",
        ["EngineInfrastructure", "URLSessionTransport"]),
    tests(
        "EngineDataTests", at: "Tests/Engine/DataTests", ["EngineFakes", "DataTestSupport", "EngineData", "ShopData"]),
    tests("EnginePresentationTests", at: "Tests/Engine/PresentationTests", ["EngineFakes", "EnginePresentation"]),
    tests("EngineShellTests", at: "Tests/Engine/ShellTests", ["EngineTesting", "ShopCommands"]),
    tests(
        "CompositionTests", at: "Tests/Engine/CompositionTests",
        ["EngineFakes", "DataTestSupport", "Composition", "DemoServer", "EnginePresentation"]),
    tests("EngineEndToEndTests", at: "Tests/Engine/EndToEndTests", ["EngineTesting", "Composition", "EngineShell"]),

    system("CCSV", in: "Engine", debian: "libcsv-dev", brew: "libcsv"),
    system("CWslay", in: "Engine", debian: "libwslay-dev", brew: "wslay", pkgConfig: "libwslay"),
]
