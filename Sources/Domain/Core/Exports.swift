// Plain values such as `Timestamp`, which the sync library uses too.
@_exported public import StrataValues
