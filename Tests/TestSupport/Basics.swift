import Foundation

/// SplitMix64, so that a property test sees the same values on every run.
struct SeededRandom: RandomNumberGenerator {
    var state: UInt64

    init(seed: Int) { state = UInt64(seed) }

    mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        let first = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        let second = (first ^ first >> 27) &* 0x94D0_49BB_1331_11EB
        return second ^ second >> 31
    }

    mutating func number(_ range: ClosedRange<Int>) -> Int { .random(in: range, using: &self) }
    mutating func pick<Value>(_ values: [Value]) -> Value { values[number(0...values.count - 1)] }

    mutating func text(from pieces: [String] = awkwardPieces, length: ClosedRange<Int> = 0...8) -> String {
        (0..<number(length)).map { _ in pick(pieces) }.joined()
    }

    static let awkwardPieces = [
        "a", "Z", "7", "0", " ", ",", ";", "\t", "\n", "\"", "'", "\\", "=", "+", "-", "@", "#", "%", "&", "/", ".",
        "한", "🌻", "é",
        "\u{301}", "ß", "\u{1B}[31m", "\u{202E}",
    ]
}

/// A value that a test's threads share.
final class Shared<Value>: @unchecked Sendable {
    private let lock = NSLock()
    private var stored: Value

    init(_ value: Value) { stored = value }

    var value: Value { update { $0 } }

    @discardableResult
    func update<Result>(_ body: (inout Value) -> Result) -> Result { lock.withLock { body(&stored) } }
}

/// A folder that is removed with the test.
final class TemporaryFolder: Sendable {
    let path = NSTemporaryDirectory() + "strata-test-" + UUID().uuidString

    init() { mkdir(path, 0o700) }
    deinit { try? FileManager.default.removeItem(atPath: path) }

    @discardableResult
    func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
        let file = URL(filePath: path + "/" + name)
        try FileManager.default.createDirectory(at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
        try Data(bytes).write(to: file)
        return file.path
    }

    @discardableResult
    func write(_ name: String, _ text: String) throws -> String { try write(name, text.utf8) }

    func read(_ name: String) throws -> String {
        String(decoding: try Data(contentsOf: URL(filePath: path + "/" + name)), as: UTF8.self)
    }

    /// Everything below it, by relative path.
    var entries: [String] { ((try? FileManager.default.subpathsOfDirectory(atPath: path)) ?? []).sorted() }
}

enum Project {
    static let root = URL(filePath: #filePath).deletingLastPathComponent().deletingLastPathComponent()
        .deletingLastPathComponent().path
    /// Where the system's programs are, and Homebrew's.
    static let path = "/usr/bin:/bin:/opt/homebrew/bin:/usr/local/bin"
    /// Set by scripts/test, which also installs the other programs that some tests need.
    static let python = ProcessInfo.processInfo.environment["STRATA_TEST_PYTHON"]
    /// Whether tmux and the like are there, as scripts/test says.
    static var hasPrograms: Bool { ProcessInfo.processInfo.environment["STRATA_TEST_PROGRAMS"] != nil }
    static var hasPeers: Bool { python != nil }

    static func read(_ path: String) throws -> String { try String(contentsOfFile: root + "/" + path, encoding: .utf8) }
}

struct GaveUp: Error, CustomStringConvertible {
    let description: String
}

/// Looks until the condition holds. The deadline only turns a hang into a failure.
func eventually(
    _ what: @autoclosure () -> String = "the condition", isolation: isolated (any Actor)? = #isolation,
    _ holds: () async throws -> Bool
)
    async throws
{
    let deadline = ContinuousClock.now + .seconds(60)
    while try await !holds() {
        guard ContinuousClock.now < deadline else { throw GaveUp(description: "Gave up waiting for \(what())") }
        try await Task.sleep(for: .milliseconds(2))
    }
}
