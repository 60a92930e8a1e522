import EngineData
public import EngineDomain
import StrataData
import StrataDomain
import StrataRoot

extension Strata {
    /// Lists, adds and chooses the servers that the user has named.
    public var servers: any ServersUseCase { DefaultServersUseCase(repository: serverRepository) }

    var serverRepository: FileServerRepository {
        FileServerRepository(
            folders: installation.folders, secrets: installation.secrets, backends: app.backends,
            counters: Self.unsentCounters)
    }
}

extension Wiring {
    var serverCheck: any ServerCheckUseCase {
        let probes: [[RemoteServerCheck.Probe?]] = [
            remoteCollections.map(\.feedProbe),
            [signal?.probe],
        ]
        return RemoteServerCheck(
            api: api, users: account.backend, collections: remoteCollections, probes: probes.joined().compactMap { $0 })
    }
}
