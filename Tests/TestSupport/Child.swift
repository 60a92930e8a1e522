import Foundation

/// Another process, with its output in files. It is killed when the test drops it.
final class Child: Sendable {
    struct Result {
        let status: Int32
        let output: String
        let errors: String
    }

    let id: pid_t
    private let folder = TemporaryFolder()
    private let status = Shared<Int32?>(nil)

    /// With a `terminal`, that is all three streams and the controlling terminal.
    init(
        _ command: [String], environment: [String: String] = ProcessInfo.processInfo.environment, input: String = "",
        terminal: String? = nil
    ) throws {
        let files =
            try terminal.map { [$0, $0, $0] } ?? [
                try folder.write("in", input), try folder.write("out", ""), try folder.write("err", ""),
            ]
        var (actions, attributes) = TestPlatform.spawnOptions
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        defer { posix_spawn_file_actions_destroy(&actions) }
        for (descriptor, file) in files.enumerated() {
            posix_spawn_file_actions_addopen(&actions, Int32(descriptor), file, O_RDWR, 0)
        }
        // The test's threads block signals, which a child would inherit.
        var none = sigset_t()
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | TestPlatform.spawnInNewSession))
        let (arguments, variables) = (command.map { strdup($0) }, environment.map { strdup("\($0)=\($1)") })
        defer { for text in arguments + variables { free(text) } }
        var id: pid_t = 0
        guard posix_spawnp(&id, command[0], &actions, &attributes, arguments + [nil], variables + [nil]) == 0 else {
            throw GaveUp(description: "Cannot start \(command[0])")
        }
        self.id = id
    }

    deinit {
        guard exitStatus == nil else { return }
        kill(-id, SIGKILL)
        waitpid(id, nil, 0)
    }

    var output: String { (try? folder.read("out")) ?? "" }
    var errors: String { (try? folder.read("err")) ?? "" }

    /// As a shell reports it; nil while the process runs.
    var exitStatus: Int32? {
        status.update { status in
            var raw: Int32 = 0
            if status == nil, waitpid(id, &raw, WNOHANG) == id {
                status = raw & 0x7F == 0 ? raw >> 8 : 128 + raw & 0x7F
            }
            return status
        }
    }

    func send(_ signal: Int32) { if exitStatus == nil { kill(id, signal) } }

    @discardableResult
    func end() async throws -> Result {
        try await eventually("the process to end: \(output) \(errors)") { exitStatus != nil }
        return Result(status: exitStatus ?? -1, output: output, errors: errors)
    }

    func firstLine() async throws -> String {
        try await eventually("a line: \(errors)") { output.contains("\n") }
        return String(output.prefix { $0 != "\n" })
    }
}

/// A self-signed certificate for 127.0.0.1, and its key.
struct Certificate {
    let folder = TemporaryFolder()
    var file: String { folder.path + "/cert.pem" }
    var key: String { folder.path + "/key.pem" }

    init() async throws {
        let request =
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        try await Child(request.split(separator: " ").map(String.init) + ["-out", file, "-keyout", key]).end()
    }

    func pin() async throws -> [UInt8] {
        let script = "openssl pkey -in \"$0\" -pubout -outform der | openssl dgst -sha256 -binary | base64"
        return [UInt8](Data(base64Encoded: try await Child(["sh", "-c", script, key]).firstLine()) ?? Data())
    }
}
