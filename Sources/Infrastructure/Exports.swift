// SQLite, files and locks, which the sync library and the demo server use too.
@_exported public import StrataStorage
