package import Domain
import Foundation

/// The last failure, kept so that a one-shot `why` or `retry` finds it.
package struct FailureFile: FailureLog {
    private struct Record: Codable {
        struct Step: Codable {
            let layer, saw, made, file: String
            let line: Int
        }

        let command: [String]
        let retry: [String]?
        let account: String?
        let steps: [Step]
        let time, itemChecksum: Int?
    }

    private let path: String

    package init(folders: Folders) { path = folders.state + "/last-failure.json" }

    package func last() -> RecordedFailure? {
        guard let record: Record = try? StoredJSON.read(path) else { return nil }
        let steps = record.steps.compactMap { step in
            Trail.Layer(rawValue: step.layer).map {
                Trail.Step($0, saw: step.saw, made: step.made, file: step.file, line: step.line)
            }
        }
        return RecordedFailure(
            command: record.command, retry: record.retry, account: record.account, steps: steps,
            time: record.time.map(Timestamp.init) ?? modificationTime, itemChecksum: record.itemChecksum)
    }

    /// For a file of format 1, which holds no time.
    private var modificationTime: Timestamp {
        let date = try? FileManager.default.attributesOfItem(atPath: path)[.modificationDate] as? Date
        return Timestamp(microseconds: Int((date?.timeIntervalSince1970 ?? 0) * 1e6))
    }

    package func record(_ failure: RecordedFailure) {
        let steps = failure.steps.map {
            Record.Step(layer: $0.layer.rawValue, saw: $0.saw, made: $0.made, file: $0.file, line: $0.line)
        }
        try? StoredJSON.write(
            Record(
                command: failure.command, retry: failure.retry, account: failure.account, steps: steps,
                time: failure.time.microseconds, itemChecksum: failure.itemChecksum), to: path)
    }
}
