package import StrataDomain
package import StrataInfrastructure

extension StorageError {
    var meaning: Mapped {
        switch reason {
        case .missing: Mapped(.notFound(.file(path)))
        case .full: Mapped(.storage(.full, path: path))
        case .readOnly: Mapped(.storage(.readOnly, path: path))
        case .damaged: Mapped(.storage(.damaged, path: path))
        case .newerVersion: Mapped(.storage(.newerVersion, path: path))
        case .busy: Mapped(.storage(.busy, path: path))
        case .keyringLocked: Mapped(.storage(.keyringLocked, path: path))
        case .closedPipe: Mapped(.storage(.closedPipe, path: path))
        case .isFolder: Mapped(.storage(.isFolder, path: path))
        case .cancelled: Mapped(.cancelled)
        case .other: Mapped(.storage(.other, path: path))
        }
    }

    /// Converts the error to an `AppError`, and records the conversion in the `Trail` for the `why` command.
    package var mapped: AppError {
        let mapped = meaning
        let name = "StorageError.\(reason)"
        Trail.record(.infrastructure, saw: path, made: name + (cause.map { " (\($0))" } ?? ""), file: file, line: line)
        Trail.record(.data, saw: name, made: "AppError.\(mapped.error.summary)", file: mapped.file, line: mapped.line)
        return mapped.error
    }
}

/// Runs file or database work, and converts a `StorageError` to an `AppError`.
package func storing<Value>(_ work: () throws(StorageError) -> Value) throws(AppError) -> Value {
    do { return try work() } catch { throw error.mapped }
}
