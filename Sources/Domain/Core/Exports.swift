// Re-exports basic value types such as `Timestamp`, so that importing Domain is enough to use them.
@_exported public import StrataValues
