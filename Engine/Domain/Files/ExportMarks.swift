/// The metadata that is exported with each record. An import uses it to tell where the record came from, and whether
/// the record has changed since the export.
public struct ExportMarks: Sendable {
    /// A short identifier of the server and account.
    public let origin: String
    package let hasVersions: Bool

    /// `hasVersions` says whether the server raises a record's version with every change.
    public init(origin: String, hasVersions: Bool) {
        self.origin = origin
        self.hasVersions = hasVersions
    }

    /// The version to export. If the server has no reliable versions, this is the record's checksum.
    public func version(of record: AnyRecord) -> Int { hasVersions ? record.version : record.checksum }
}
