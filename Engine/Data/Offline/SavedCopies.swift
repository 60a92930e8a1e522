package import EngineDomain
import Foundation
import StrataData
import StrataDomain
import StrataInfrastructure

/// Saves a stored copy as a JSON export when the server was restored from a backup and the copy must be replaced. A
/// logout does not delete these files.
package struct SavedCopies: CopyArchive {
    private let folder: String
    private let marks: ExportMarks

    package init(folder: String, marks: ExportMarks) {
        self.folder = folder
        self.marks = marks
    }

    package func save(_ copy: any StoredCopy, of schema: Schema) throws -> String {
        let path = "\(folder)/\(schema.name.plural)-\(Timestamp.now.rfc3339.filter { $0 != ":" }).json"
        try Files.makeFolder(folder)
        let file = try ReplacingFile(at: path)
        let columns = ExportColumn.all(of: schema)
        var separator = "[\n"
        try copy.forEachConfirmedRecord { record in
            try file.write(Data((separator + columns.object(for: record, marks).text).utf8))
            separator = ",\n"
        }
        try file.write(Data("\n]\n".utf8))
        try file.commit()
        return path
    }
}
