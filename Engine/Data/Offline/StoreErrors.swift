import EngineSync
import StrataData
import StrataInfrastructure

// The sync core rethrows the errors of its SQLite store unchanged. They are mapped as in the rest of the app.
extension StorageError: MappedError {}
