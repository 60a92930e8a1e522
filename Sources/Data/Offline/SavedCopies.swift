import Domain
import Infrastructure

/// Stored copies that a restored server has made obsolete, as JSON exports. A logout leaves them.
struct SavedCopies: CopyArchive {
    let folder: String
    let marks: ExportMarks

    func save(_ store: any ItemStore) throws(AppError) -> String {
        try storing { () throws(StorageError) in try Files.makeFolder(folder) }
        let path = "\(folder)/items-\(Timestamp.now.rfc3339.filter { $0 != ":" }).json"
        try UserFiles().write(to: path, format: .json, marks: marks) { write throws(AppError) in
            try store.forEachConfirmedItem(write)
        }
        return path
    }
}
