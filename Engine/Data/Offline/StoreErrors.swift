import EngineSync
import StrataData
import StrataInfrastructure

// The sync core passes the errors of its SQLite store on unchanged. They have the same mapping as in the rest of the app.
extension StorageError: MappedError {}
