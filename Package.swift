// swift-tools-version: 6.2
import PackageDescription

let strictSettings: [SwiftSetting] = [
    .enableUpcomingFeature("InternalImportsByDefault"),
    .enableUpcomingFeature("MemberImportVisibility"),
    .enableUpcomingFeature("ExistentialAny"),
]

/// A target whose imports are checked on every build. The rules are in Plugins/LayerCheck.
func checked(_ name: String, at path: String, _ dependencies: [Target.Dependency] = []) -> Target {
    .target(name: name, dependencies: dependencies, path: path, swiftSettings: strictSettings, plugins: ["LayerCheck"])
}

func tests(_ name: String, _ dependencies: [Target.Dependency]) -> Target {
    .testTarget(name: name, dependencies: dependencies, swiftSettings: strictSettings, plugins: ["LayerCheck"])
}

#if os(macOS)
    let isOnMac = true
#else
    let isOnMac = false
#endif

/// A C library. On a Mac, the SDK has those with no formula, and pkg-config's files say where Homebrew has the others.
func system(_ name: String, debian package: String, brew formula: String? = nil, pkgConfig: String? = nil) -> Target {
    .systemLibrary(
        name: name, path: "Support/SystemLibraries/\(name)", pkgConfig: isOnMac ? pkgConfig : nil,
        providers: [.apt([package])] + (formula.map { [.brew([$0])] } ?? []))
}

/// An iOS app takes the layers without these libraries, and sends through `URLSessionTransport`.
func on(_ platforms: [Platform], _ names: String...) -> [Target.Dependency] {
    names.map { .target(name: $0, condition: .when(platforms: platforms)) }
}

let infrastructure = checked(
    "Infrastructure", at: "Sources/Infrastructure",
    ["CSQLite"] + on([.linux], "COpenSSL", "CUnistring") + on([.linux, .macOS], "CCurl")
        + on([.linux, .macOS], "CWslay")
        + on([.linux, .macOS], "CCSV")
)
// libcsv has no pkg-config file, and iconv is a library of its own there.
if isOnMac {
    infrastructure.linkerSettings = [
        .unsafeFlags(["-L/opt/homebrew/lib"], .when(platforms: [.macOS])), .linkedLibrary("iconv"),
    ]
}

let package = Package(
    name: "Strata",
    platforms: [.macOS(.v15), .iOS(.v18)],
    products: [
        .executable(name: "strata", targets: ["App"]),
        .library(name: "Domain", targets: ["Domain"]),
        .library(name: "Infrastructure", targets: ["Infrastructure"]),
        .library(name: "DataLayer", targets: ["DataLayer"]),
        .library(name: "Presentation", targets: ["Presentation"]),
        .library(name: "Composition", targets: ["Composition"]),
        .library(name: "Fakes", targets: ["Fakes"]),
        .library(name: "URLSessionTransport", targets: ["URLSessionTransport"]),
    ],
    targets: [
        checked("Domain", at: "Sources/Domain"),
        infrastructure,
        checked("DataLayer", at: "Sources/Data", ["Domain", "Infrastructure"]),
        checked("Presentation", at: "Sources/Presentation/Models", ["Domain"]),
        checked("Shell", at: "Sources/Presentation/Shell", ["Domain", "Presentation", "CEdit"]),
        checked("Composition", at: "Sources/App/Composition", ["Domain", "Infrastructure", "DataLayer"]),

        .executableTarget(
            name: "App",
            dependencies: [
                "Domain", "Infrastructure", "DataLayer", "Presentation", "Shell", "Composition", "DemoServer",
            ],
            path: "Sources/App/Executable", swiftSettings: strictSettings, plugins: ["LayerCheck"]),
        checked("DemoServer", at: "Support/DemoServer", ["Infrastructure", "CCivetweb", "COpenSSL"]),

        checked("Fakes", at: "Support/Fakes", ["Domain"]),
        checked("URLSessionTransport", at: "Support/URLSessionTransport", ["Infrastructure"]),

        checked("TestSupport", at: "Tests/TestSupport"),
        tests("DomainTests", ["TestSupport", "Fakes", "Domain"]),
        tests("InfrastructureTests", ["TestSupport", "Infrastructure", "URLSessionTransport"]),
        tests("DataTests", ["TestSupport", "Fakes", "Domain", "Infrastructure", "DataLayer"]),
        tests("PresentationTests", ["TestSupport", "Fakes", "Domain", "Presentation"]),
        tests("ShellTests", ["TestSupport", "Fakes", "Domain", "Presentation", "Shell"]),
        tests("DemoServerTests", ["TestSupport", "Infrastructure", "DemoServer"]),
        tests(
            "EndToEndTests",
            [
                "TestSupport", "Domain", "Infrastructure", "DataLayer", "Presentation", "Composition", "DemoServer",
                "Fakes",
            ]),

        .plugin(name: "LayerCheck", capability: .buildTool(), exclude: ["check-imports.sh"]),
        system("CCivetweb", debian: "libcivetweb-dev", brew: "civetweb", pkgConfig: "civetweb"),
        system("CCSV", debian: "libcsv-dev", brew: "libcsv"),
        system("CCurl", debian: "libcurl4-openssl-dev"),
        system("CEdit", debian: "libedit-dev"),
        system("COpenSSL", debian: "libssl-dev", brew: "openssl@3", pkgConfig: "libcrypto"),
        system("CSQLite", debian: "libsqlite3-dev"),
        system("CUnistring", debian: "libunistring-dev"),
        system("CWslay", debian: "libwslay-dev", brew: "wslay", pkgConfig: "libwslay"),
    ]
)
