import Domain

@MainActor
enum UserCommands {
    static func show(_ context: Context) async throws(UserMessage) {
        let model = UserViewModel(try context.app().users)
        await model.showUser(withID: context["ID"] ?? "")
        context.show(UserView(user: try model.result().value))
    }

    static func whoami(_ context: Context) async throws(UserMessage) {
        let model = UserViewModel(try context.app().users)
        try await context.read(model) {
            await model.showProfile(context.policy)
        } display: {
            context.show(UserView(user: $0.value))
        }
    }

    static func edit(_ context: Context) async throws(UserMessage) {
        guard context.has("name") || context.has("bio") else {
            throw context.invocation.misuse("Name a field to change.")
        }
        let model = UserViewModel(try context.app().users)
        await model.editProfile(name: context["name"], bio: context["bio"])
        context.show(UserView(user: try model.result().value))
    }
}
