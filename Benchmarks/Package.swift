// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Benchmarks",
    dependencies: [.package(name: "strata", path: "..")],
    targets: [
        .executableTarget(
            name: "http-bench", dependencies: ["BareCurl", .product(name: "Infrastructure", package: "strata")]),
        .target(name: "BareCurl", linkerSettings: [.linkedLibrary("curl")]),
    ]
)
