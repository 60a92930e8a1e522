import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

struct StatusView: View {
    let identity: Identity
    let session: Session
    let status: SyncStatus
    /// Why the server did not answer, if it was asked.
    let outage: AppError?
    let isWorkingOffline: Bool
    var stranded: [StrandedWrites] = []

    var notices: [String] { stranded.map(\.notice) }

    private var isInKeyring: Bool? { if case .signedIn(_, let isInKeyring) = session { isInKeyring } else { nil } }

    func lines(width: Int?) -> [Text] {
        let server = identity.server
        let link = status.connectivity.link.map { $0 == .wifi ? "Wi-Fi" : $0.rawValue } ?? "no network"
        let trouble = isWorkingOffline ? "working offline" : outage.map { "offline: " + UserMessage($0).text }
        let tokens = isInKeyring.map { $0 ? "in the system keyring" : "in a private file" }
        let copy = status.copy.asOf.map { "\(status.copy.isComplete ? "complete" : "not complete"), from \($0.age)" }
        let stored = [
            ("tokens", tokens ?? "none: the sign-in has ended"), ("stored copy", copy ?? "empty"),
            (
                "outbox",
                (status.unsent == 0 ? "empty" : status.unsent.counting("unsent write"))
                    + (stranded.isEmpty ? "" : " for this URL")
            ),
        ]
        return labelled(
            [
                (
                    "server",
                    "\(server.name) · \(identity.address) · \(server.url == nil ? "built in" : server.api + " API")"
                ),
                ("connection", "\(trouble ?? "online") (\(link))"),
                ("account", session.account.map { "\($0.user.name) (\($0.loginName))" } ?? "not signed in"),
            ] + (session.account == nil ? [] : stored), width: width)
    }

    var json: JSON {
        [
            "server": JSON(identity.server.name), "url": JSON(identity.address), "api": JSON(identity.server.api),
            "online": JSON(!isWorkingOffline && outage == nil), "link": JSON(status.connectivity.link?.rawValue),
            "account": JSON(session.account?.loginName), "tokens": JSON(isInKeyring.map { $0 ? "keyring" : "file" }),
            "stored_at": JSON(status.copy.asOf?.rfc3339), "complete": JSON(status.copy.isComplete),
            "unsent": JSON(status.unsent),
            "unsent_elsewhere": JSON(stranded.map { ["url": JSON($0.url), "unsent": JSON($0.count)] }),
        ]
    }
}

extension StrandedWrites {
    var notice: String {
        "This machine has \(count.counting("unsent write")) for \(url ?? "another URL"), which is not a named server now. "
            + "To reach that outbox, put the URL back in servers.json or name it with server add, and then run sync on that server."
    }
}
