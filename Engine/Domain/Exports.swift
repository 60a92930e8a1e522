// One import of this module also gives an app the modules that this module's API uses.
@_exported public import EngineText
@_exported public import StrataDomain
@_exported public import StrataSyncCore
