import EngineData
import EngineDomain
import StrataData
import StrataDomain

extension Wiring {
    var importing: any ImportUseCase {
        DefaultImportUseCase(engine: engine, files: files, origin: account.marks.origin)
    }
    var exporting: any ExportUseCase { DefaultExportUseCase(engine: engine, files: files) }

    private var files: any RecordFiles { LocalRecordFiles(marks: account.marks) }
}
