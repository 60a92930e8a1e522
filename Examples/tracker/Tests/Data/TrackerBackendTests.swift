import EngineRoot
import EngineTesting
import Foundation
import Testing
import TrackerData
import TrackerDomain

/// The backend against server.py.
@MainActor
final class TrackerBackendTests {
    private let app = AppDefinition(name: "Tracker", collections: collections, backends: [TrackerBackend()])
    private let home = NSTemporaryDirectory() + UUID().uuidString
    private let process = Process()
    private let server: ServerProfile

    init() throws {
        let output = Pipe()
        let script = URL(filePath: #filePath + "/../../../server.py").standardized.path
        (process.executableURL, process.arguments) = (URL(filePath: "/usr/bin/env"), ["python3", script, "0"])
        (process.standardOutput, process.standardError) = (output, FileHandle.nullDevice)
        try process.run()
        let url = String(decoding: output.fileHandleForReading.availableData, as: UTF8.self).trimmed
        server = ServerProfile(name: "own", url: url, api: "tracker")
    }

    deinit {
        kill(process.processIdentifier, SIGKILL)
        try? FileManager.default.removeItem(atPath: home)
    }

    private func signIn() async throws -> (online: UseCases, offline: UseCases) {
        let root = Strata(app, transport: CurlTransport(), environment: ["TRACKER_HOME": home])
        _ = try await root.useCases(for: server).login.login(
            name: "demo@example.com", password: Password("demo-password"))
        return (try root.useCases(for: server, mode: .never), try root.useCases(for: server, mode: .always))
    }

    @Test func itKeepsTheContract() async throws {
        try await BackendContract<LabelFields>(app, on: server, name: "demo@example.com", password: "demo-password") {
            label, number in label.name = "Label \(number)"
        }.check()
    }

    @Test func aTaskThatIsCompletedOfflineIsCompletedByItsRoute() async throws {
        let (online, offline) = try await signIn()
        let project = try #require(try await offline[ProjectFields.self].add { $0.name = "Garden" }.record)
        let tasks = offline[TaskFields.self]
        let task = try #require(try await tasks.add { ($0.title, $0.project) = ("Dig", Reference(project.id)) }.record)
        #expect(try await tasks.perform(.complete, on: task.id, shown: task).record?.fields.done == true)
        #expect(try await online.sync.sync().sent == 3)
        #expect(try await tasks.record(withID: task.id).value.fields.finished != nil)
    }

    @Test func aQueuedWritePastThePlansLimitIsParkedWithThatReason() async throws {
        let (online, offline) = try await signIn()
        for number in 1...4 { _ = try await offline[ProjectFields.self].add { $0.name = "Project \(number)" } }
        #expect(try await online.sync.sync().left == 1)
        let problem = try #require(try await offline.outbox.lines().first?.problem)
        #expect(UserMessage(problem).text == "Your plan has no room for another project.")
    }

    @Test func aTokenThatTheServerRefusesEndsTheSignIn() async throws {
        let online = try await signIn().online
        let file = try #require(
            try FileManager.default.subpathsOfDirectory(atPath: home).first { $0.hasSuffix("/tokens") })
        let tokens = try String(contentsOfFile: home + "/" + file, encoding: .utf8)
        try tokens.replacing(#""access":""#, with: #""access":"x"#).write(
            toFile: home + "/" + file, atomically: false, encoding: .utf8)
        #expect(try await online.sync.sync().problem == .unauthorized(.ended))
    }
}
