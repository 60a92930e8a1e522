import EngineDomain
import StrataDomain
import StrataPresentation
import StrataTerminal

struct ServerListView: View {
    let list: ServerList

    func lines(width: Int?) -> [Text] {
        let rows = list.servers.map { server in
            let trust = [
                server.settings["ca"].map { _ in "own CA" }, server.settings["pin"].map { _ in "pinned" },
                server.settings["allow_http"].map { _ in "plain http" }, server.settings["oauth"].map { _ in "OAuth" },
            ]
            return [
                Text(server.name == list.current ? "*" : "", .green), Text(server.name), Text(server.url ?? "built in"),
                Text(server.api),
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
        let all: [JSON] = list.servers.map {
            [
                "name": JSON($0.name), "url": JSON($0.url), "api": JSON($0.api),
                "current": JSON($0.name == list.current),
                "ca": JSON($0.settings["ca"]), "pin": JSON($0.settings["pin"]),
                "allow_http": JSON($0.settings["allow_http"] != nil),
                "headers": JSON($0.headerNames.map { JSON($0) }), "oauth": JSON($0.settings["oauth"]),
                "client_id": JSON($0.settings["client_id"]),
            ]
        }
        return ["servers": JSON(all)]
    }
}

struct RouteChecksView: View {
    let checks: [RouteCheck]

    func lines(width: Int?) -> [Text] {
        checks.map { check in
            guard check.wasChecked else {
                return Text("?     ", .yellow) + "\(check.route): Not checked. \(check.advice ?? "")"
            }
            guard let problem = check.problem else { return Text("ok    ", .green) + Text(check.route) }
            return (check.isFailure ? Text("fails ", .red) : Text("lacks ", .dim))
                + "\(check.route): \(check.advice ?? UserMessage(problem).text)"
        }
    }

    var json: JSON {
        [
            "checks": JSON(
                checks.map {
                    [
                        "route": JSON($0.route), "error": $0.problem.map { Failure(UserMessage($0)).body } ?? .null,
                        "advice": JSON($0.advice), "checked": JSON($0.wasChecked),
                    ]
                })
        ]
    }
}
