// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Benchmarks",
    dependencies: [.package(name: "strata", path: "..")],
    targets: [
        .executableTarget(
            name: "in-process",
            dependencies: ["BareCurl"]
                + ["EnginePresentation", "StrataComposition"].map {
                    .product(name: $0, package: "strata")
                }),
        .executableTarget(name: "library", dependencies: [.product(name: "StrataSync", package: "strata")]),
        .target(name: "BareCurl", linkerSettings: [.linkedLibrary("curl")]),
    ]
)
