// StrataStorage has SQLite, files and locks. It is a separate module so that other modules can use it too.
@_exported public import StrataStorage
