// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Issues",
    platforms: [.macOS(.v15), .iOS(.v18)],
    products: [.library(name: "IssueKit", targets: ["IssueKit"])],
    dependencies: [.package(name: "strata", path: "../..")],
    targets: [
        .target(name: "IssueKit", dependencies: [.product(name: "StrataSync", package: "strata")]),
        .executableTarget(name: "issues", dependencies: ["IssueKit"]),
    ]
)
