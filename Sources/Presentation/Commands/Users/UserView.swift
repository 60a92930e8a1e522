import StrataDomain
import StrataPresentation
import StrataTerminal

/// Shows a user's profile, as text or JSON.
struct UserView: View {
    let user: User

    func lines(width: Int?) -> [Text] {
        [Text(user.name, .bold) + Text(user.isPremium ? "  premium" : "", .yellow)]
            + labelled(
                [
                    ("id", user.id), ("email", user.email), ("bio", user.bio), ("avatar", user.avatarURL),
                    ("joined", user.registeredAt.ifGiven?.displayText),
                ],
                width: width)
    }

    var json: JSON {
        [
            "id": JSON(user.id), "name": JSON(user.name), "email": JSON(user.email), "bio": JSON(user.bio),
            "avatar_url": JSON(user.avatarURL), "premium": JSON(user.isPremium),
            "registered_at": JSON(user.registeredAt.ifGiven?.rfc3339),
        ]
    }
}
