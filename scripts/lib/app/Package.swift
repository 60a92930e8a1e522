// swift-tools-version: 6.2
import PackageDescription

let strata = "STRATA_IDENTITY"

let strictSettings: [SwiftSetting] = [
    .enableUpcomingFeature("InternalImportsByDefault"),
    .enableUpcomingFeature("MemberImportVisibility"),
    .enableUpcomingFeature("ExistentialAny"),
]

/// Fails the build when a layer imports one that it may not. It knows a layer by the end of its target's name.
func layerCheck() -> [Target.PluginUsage] { [.plugin(name: "LayerCheck", package: strata)] }

func uses(_ own: String..., from products: String...) -> [Target.Dependency] {
    own.map { .target(name: "Sample" + $0) } + products.map { .product(name: $0, package: strata) }
}

func layer(_ name: String, at path: String, _ dependencies: [Target.Dependency]) -> Target {
    .target(
        name: "Sample" + name, dependencies: dependencies, path: "Sources/" + path, swiftSettings: strictSettings,
        plugins: layerCheck())
}

let package = Package(
    name: "Sample",
    platforms: [.macOS(.v15), .iOS(.v18)],
    products: [.executable(name: "sample", targets: ["SampleApp"])],
    dependencies: [.package(url: "STRATA_URL", branch: "main")],
    targets: [
        layer("Domain", at: "Domain", uses(from: "EngineDomain")),
        layer("Data", at: "Data", uses("Domain", from: "EngineEndpoints")),
        layer("Presentation", at: "Presentation/Models", uses("Domain", from: "EnginePresentation")),
        layer("Commands", at: "Presentation/Commands", uses("Presentation", from: "EngineCommands")),
        .executableTarget(
            name: "SampleApp", dependencies: uses("Data", "Commands", from: "EngineShell"), path: "Sources/App",
            swiftSettings: strictSettings, plugins: layerCheck()),
        .testTarget(
            name: "SampleTests", dependencies: uses("Data", "Commands", from: "EngineTesting"), path: "Tests",
            swiftSettings: strictSettings, plugins: layerCheck()),
    ]
)
