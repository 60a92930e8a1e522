package import Domain
package import Infrastructure

extension StorageError {
    var meaning: AppError {
        switch reason {
        case .missing: .notFound(.file(path))
        case .full: .storage(.full, path: path)
        case .readOnly: .storage(.readOnly, path: path)
        case .damaged: .storage(.damaged, path: path)
        case .newerVersion: .storage(.newerVersion, path: path)
        case .busy: .storage(.busy, path: path)
        case .keyringLocked: .storage(.keyringLocked, path: path)
        case .closedPipe: .storage(.closedPipe, path: path)
        case .isFolder: .storage(.isFolder, path: path)
        case .cancelled: .cancelled
        case .other: .storage(.other, path: path)
        }
    }

    /// The error's meaning, noted on the trail.
    package var mapped: AppError {
        Trail.note(.infrastructure, saw: path, made: cause ?? "\(reason)", file: file, line: line)
        Trail.note(.data, saw: "StorageError(.\(reason))", made: meaning.summary)
        return meaning
    }
}

/// Runs work on files or a database, and maps its failure.
func storing<Value>(_ work: () throws(StorageError) -> Value) throws(AppError) -> Value {
    do { return try work() } catch { throw error.mapped }
}
