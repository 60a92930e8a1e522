// Leave this one out on a server that others can reach.
migrate((app) => {
    const user = new Record(app.findCollectionByNameOrId("users"), { name: "Demo User" })
    user.setEmail("demo@example.com")
    user.setPassword("demo-password")
    app.save(user)
})
