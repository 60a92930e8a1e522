import Domain

struct UserView: View {
    let user: User

    func lines(width: Int?) -> [Text] {
        [Text(user.name, .bold) + Text(user.isPremium ? "  premium" : "", .yellow)]
            + labelled(
                [
                    ("id", user.id), ("email", user.email), ("bio", user.bio), ("avatar", user.avatarURL),
                    ("joined", user.registeredAt.spelled),
                ],
                width: width)
    }

    var json: JSON {
        [
            "id": JSON(user.id), "name": JSON(user.name), "email": JSON(user.email), "bio": JSON(user.bio),
            "avatar_url": JSON(user.avatarURL), "premium": JSON(user.isPremium),
            "registered_at": JSON(user.registeredAt.rfc3339),
        ]
    }
}

extension AccountViewModel.Outcome: View {
    func lines(width: Int?) -> [Text] {
        switch self {
        case .registered(let account): ["Registered, and signed in as \(account.user.name)."]
        case .passwordChanged: ["Your password has been changed."]
        case .signedOut: ["Signed out. The stored copy and its pictures are removed."]
        }
    }

    var json: JSON {
        switch self {
        case .registered(let account): UserView(user: account.user).json
        case .passwordChanged: ["password_changed": JSON(true)]
        case .signedOut(let serverKnows): ["signed_out": JSON(true), "server_told": JSON(serverKnows)]
        }
    }

    var notices: [String] {
        self == .signedOut(serverKnows: false)
            ? ["The server was not told, so there the sign-in lasts until it expires."] : []
    }
}
