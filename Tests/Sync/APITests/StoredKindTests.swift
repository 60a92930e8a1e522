import Foundation
import Testing

@testable import StrataSync

struct StoredKindTests {
    private func kind<Value: Codable & Equatable & Sendable>(_: Value.Type) -> String {
        (Codec<Value>.native ?? .json).kind.name
    }

    /// If a type got another name, every store would lose its values of that type.
    @Test func theNamesOfKindsNeverChange() {
        #expect(
            [kind(String.self), kind(Int.self), kind(Int64.self), kind(Bool.self)] == [
                "text", "integer", "integer", "bool",
            ])
        #expect([kind(Double.self), kind(Date.self), kind(UUID?.self)] == ["real", "date", "uuid"])
        #expect([kind([String].self), kind([Int].self), kind(Set<String>.self)] == ["texts", "json", "json"])
    }
}
