// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "shelf",
    dependencies: [.package(name: "strata", path: "../..")],
    targets: [
        .executableTarget(
            name: "shelf",
            dependencies: ["StrataPresentation", "StrataComposition"].map {
                .product(name: $0, package: "strata")
            })
    ]
)
