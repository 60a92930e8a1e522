import Domain

struct StatusView: View {
    let report: StatusViewModel.Report
    let server: ServerProfile
    let address: String
    let isWorkingOffline: Bool
    private var status: Status { report.status }
    private var isOnline: Bool { !isWorkingOffline && report.outage == nil }

    func lines(width: Int?) -> [Text] {
        let link = status.connectivity.link.map { $0 == .wifi ? "Wi-Fi" : $0.rawValue } ?? "no network"
        let trouble = isWorkingOffline ? "working offline" : report.outage.map { "offline: " + UserMessage($0).text }
        let tokens = status.tokenPlace.map { $0 == .keyring ? "in the system keyring" : "in a private file" }
        let copy = status.copy.asOf.map { "\(status.copy.isComplete ? "complete" : "not complete"), from \($0.age)" }
        let stored = [
            ("tokens", tokens ?? "none: the sign-in has ended"), ("stored copy", copy ?? "empty"),
            ("outbox", status.unsent == 0 ? "empty" : status.unsent.counting("unsent write")),
        ]
        return labelled(
            [
                ("server", "\(server.name) · \(address) · \(server.url == nil ? "built in" : server.dialect + " API")"),
                ("connection", "\(trouble ?? "online") (\(link))"),
                ("account", status.account.map { "\($0.user.name) (\($0.loginName))" } ?? "not signed in"),
            ] + (status.account == nil ? [] : stored), width: width)
    }

    var json: JSON {
        [
            "server": JSON(server.name), "url": JSON(address), "api": JSON(server.dialect), "online": JSON(isOnline),
            "link": JSON(status.connectivity.link?.rawValue), "account": JSON(status.account?.loginName),
            "tokens": JSON(status.tokenPlace.map { $0 == .keyring ? "keyring" : "file" }),
            "stored_at": JSON(status.copy.asOf?.rfc3339), "complete": JSON(status.copy.isComplete),
            "unsent": JSON(status.unsent),
        ]
    }
}

extension ServerList: View {
    func lines(width: Int?) -> [Text] {
        let rows = servers.map { server in
            let trust = [
                server.authorityFile.map { _ in "own CA" }, server.pin.map { _ in "pinned" },
                server.allowsHTTP ? "plain http" : nil,
            ]
            return [
                Text(server.name == current ? "*" : "", .green), Text(server.name), Text(server.url ?? "built in"),
                Text(server.dialect),
                Text((trust.compactMap { $0 } + server.headerNames).joined(separator: ", "), .dim),
            ]
        }
        let columns: [Table.Column] = [
            .init(heading: ""), .init(heading: "NAME"), .init(heading: "URL", narrowest: 24), .init(heading: "API"),
            .init(heading: "SETTINGS", narrowest: 8),
        ]
        return Table(columns: columns, rows: rows).lines(width: width)
    }

    var json: JSON {
        let all: [JSON] = servers.map {
            [
                "name": JSON($0.name), "url": JSON($0.url), "api": JSON($0.dialect),
                "current": JSON($0.name == current),
                "ca": JSON($0.authorityFile), "pin": JSON($0.pin), "allow_http": JSON($0.allowsHTTP),
                "headers": JSON($0.headerNames.map { JSON($0) }),
            ]
        }
        return ["servers": JSON(all)]
    }
}

struct RouteChecksView: View {
    let checks: [RouteCheck]

    func lines(width: Int?) -> [Text] {
        checks.map { check in
            guard let problem = check.problem else { return Text("ok    ", .green) + Text(check.route) }
            return Text("fails ", .red) + "\(check.route): \(UserMessage(problem).text)"
        }
    }

    var json: JSON {
        [
            "checks": JSON(
                checks.map { ["route": JSON($0.route), "error": $0.problem.map { UserMessage($0).body } ?? .null] })
        ]
    }
}

struct FaultsView: View {
    let faults: [Fault]

    func lines(width: Int?) -> [Text] {
        guard !faults.isEmpty else { return ["No fault is set."] }
        return faults.map { fault in
            let value = fault.value.map { " " + (Int(exactly: $0).map(String.init) ?? String($0)) } ?? ""
            let extras = [fault.retryAfter.map { ", Retry-After \($0)" }, fault.seed.map { ", seed \($0)" }].compactMap
            { $0 }
            let span = fault.times.map { "for the next \($0.counting("request"))" } ?? "until fault clear"
            return "Fault: " + Text(fault.kind + value, .yellow) + "\(extras.joined()), \(span)."
        }
    }

    var json: JSON {
        let all: [JSON] = faults.map {
            [
                "kind": JSON($0.kind), "value": JSON($0.value), "times": JSON($0.times),
                "retry_after": JSON($0.retryAfter), "seed": JSON($0.seed),
            ]
        }
        return ["faults": JSON(all)]
    }
}
