/// What a record carries when it is written out, so that an import can tell where it came from and whether it has
/// changed since.
public struct ExportMarks: Sendable {
    /// A short mark of the server and account.
    public let origin: String
    package let hasVersions: Bool

    /// `hasVersions` says whether the server raises a record's version with every change.
    public init(origin: String, hasVersions: Bool) {
        self.origin = origin
        self.hasVersions = hasVersions
    }

    /// Where a record can change and keep its version, its checksum stands in.
    public func version(of record: AnyRecord) -> Int { hasVersions ? record.version : record.checksum }
}
