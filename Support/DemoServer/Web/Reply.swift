import StrataInfrastructure

/// An HTTP response from the demo server.
struct Reply {
    var status: HTTPStatus
    var headers: [String: String] = [:]
    var body: [UInt8] = []

    static let noContent = Reply(status: 204)

    static func json(_ text: String, status: HTTPStatus = 200) -> Reply {
        Reply(status: status, headers: ["Content-Type": "application/json"], body: Array(text.utf8))
    }

    static func json(_ object: [String: JSONValue], status: HTTPStatus = 200) -> Reply {
        .json(JSONValue.object(object).text, status: status)
    }
}

/// An error response, which is sent in the "problem details" format of RFC 9457.
struct Problem: Error {
    struct Detail {
        let field: String
        let code: String
        let text: String
    }

    let status: HTTPStatus
    var detail: String?
    var errors: [Detail] = []
    var headers: [String: String] = [:]

    init(_ status: HTTPStatus, _ detail: String? = nil) {
        self.status = status
        self.detail = detail
        if status == 401 { headers["WWW-Authenticate"] = "Bearer" }
    }

    init(errors: [Detail]) {
        self.init(422, "Some fields are not valid.")
        self.errors = errors
    }

    init(field: String, code: String, _ text: String) {
        self.init(errors: [Detail(field: field, code: code, text: text)])
    }

    var reply: Reply {
        var reply = Reply.json(
            [
                "type": .string("about:blank"), "title": .string(status.name ?? "Error"),
                "status": .integer(status.code),
                "detail": .string(detail ?? status.explanation ?? ""),
                "errors": .array(
                    errors.map {
                        .object(["field": .string($0.field), "code": .string($0.code), "detail": .string($0.text)])
                    }),
            ], status: status)
        reply.headers = headers.merging(["Content-Type": "application/problem+json"]) { own, _ in own }
        return reply
    }
}
