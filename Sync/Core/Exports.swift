// Records use plain values such as `Timestamp`, so a client of this module needs them too.
@_exported public import StrataValues
