@testable import DemoServer

/// In a file of its own, since Domain has a `Fault` too.
enum DemoServerKinds {
    static let all = Fault.Kind.allCases.map(\.rawValue)
}
