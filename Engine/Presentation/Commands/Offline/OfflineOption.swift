package import EngineDomain
package import StrataTerminal

extension Parameter {
    static let offline = option("--offline", summary: "Read the stored copy, and queue writes.")
}

extension Connection {
    /// An interactive user gets the stored copy when the server is unreachable. A script gets it only with `--offline`.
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
