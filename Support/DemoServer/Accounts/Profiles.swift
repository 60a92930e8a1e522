import StrataInfrastructure

/// The routes that show and edit a user.
struct Profiles {
    let store: Store

    func own(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply { .json(try profile(session.user)) }

    func show(_ id: String) throws(Problem) -> Reply { .json(try profile(Int(id)).filter { $0.key != "email" }) }

    func update(_ exchange: Exchange, _ session: Session) throws(Problem) -> Reply {
        var form = try Form(json: exchange)
        let name = form.text("full_name", length: 1...200)
        let bio = form.text(
            "bio", length: 0...10_000, nullable: true
        )
        try form.finish()
        _ = try store.write {
            try $0.run(
                "UPDATE users SET name = coalesce(?, name), bio = iif(?, ?, bio) WHERE id = ?",
                [.text(name), .flag(form.values["bio"] != nil), .text(bio), .integer(session.user)])
        }
        return try own(exchange, session)
    }

    private func profile(_ id: Int?) throws(Problem) -> [String: JSONValue] {
        try store.read { database in
            let sql = "SELECT id, name, email, bio, pro, registered FROM users WHERE id = ?"
            guard let row = try database.row(sql, [.integer(id)]) else { throw Problem(404, "There is no such user.") }
            return [
                "id": .integer(row.integer(0)), "full_name": .string(row.text(1)), "email": .string(row.text(2)),
                "bio": .string(row.optionalText(3)), "avatar": .string(nil), "is_pro": .bool(row.integer(4) != 0),
                "reg_date": .string(row.text(5)),
            ]
        }
    }
}
