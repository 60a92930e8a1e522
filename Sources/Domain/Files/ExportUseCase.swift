/// What an export wrote.
public struct ExportReport: Equatable, Sendable {
    public let format: FileFormat
    public var count = 0
    /// Writes that are in the outbox, and so not in the file.
    public var unsent = 0
    public var source: Source = .server
}

/// Writes the whole catalogue to a file.
public protocol ExportUseCase: Sendable {
    /// What an export to `path` would replace, so that a front end can ask first.
    func existingFile(at path: String) -> ExistingFile
    func export(to path: String?, format: FileFormat?, _ policy: OfflinePolicy) async throws(AppError) -> ExportReport
}

/// Exports from the freshly synced copy, because a server's numbered pages shift under a concurrent write.
public struct StoredCopyExport: ExportUseCase {
    private let catalogue: Catalogue
    private let files: any CatalogueFiles
    private let marks: ExportMarks

    public init(catalogue: Catalogue, files: any CatalogueFiles, marks: ExportMarks) {
        self.catalogue = catalogue
        self.files = files
        self.marks = marks
    }

    public func existingFile(at path: String) -> ExistingFile { files.existingFile(at: path) }

    public func export(to path: String?, format: FileFormat?, _ policy: OfflinePolicy) async throws(AppError)
        -> ExportReport
    {
        do throws(AppError) {
            var report = ExportReport(format: try format.orNamed(by: path))
            if policy == .always {
                report.source = try catalogue.completeCopy().source
            } else {
                try await catalogue.refreshCopy()
            }
            try catalogue.store.requireEveryItem()
            report.unsent = try catalogue.store.unsentCount()
            try files.write(to: path, format: report.format, marks: marks) {
                write throws(AppError) in
                try catalogue.store.forEachConfirmedItem { item throws(AppError) in
                    if Task.isCancelled { throw .cancelled }
                    try write(item)
                    report.count += 1
                }
            }
            return report
        } catch { throw error.noted() }
    }
}

extension Catalogue {
    func completeCopy() throws(AppError) -> CopyState {
        let state = try store.copyState()
        guard state.isComplete else { throw .networkUnavailable(.notStored) }
        return state
    }
}
