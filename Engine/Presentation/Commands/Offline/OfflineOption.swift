package import EngineDomain
package import StrataTerminal

extension Parameter {
    static let offline = option("--offline", summary: "Read the stored copy, and queue writes.")
}

extension Connection {
    /// At the prompt, what is stored may stand in for the server. In a script it may not.
    package var mode: OfflineMode {
        if addedOptions.contains(Parameter.offline.name) { return .always }
        return isForPerson ? .whenUnreachable : .never
    }

    func with(_ mode: OfflineMode) -> Connection {
        var other = self
        other.isForPerson = mode == .whenUnreachable
        other.addedOptions = mode == .always ? [Parameter.offline.name] : []
        return other
    }
}
