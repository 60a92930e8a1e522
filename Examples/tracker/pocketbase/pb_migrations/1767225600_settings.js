migrate((app) => {
    // Only inside a batch are a rule's check and its write one step.
    const settings = app.settings()
    settings.batch.enabled = true
    settings.batch.timeout = 30
    app.save(settings)

    const users = app.findCollectionByNameOrId("users")
    users.fields.add(new TextField({ name: "bio", max: 10000 }))
    app.save(users)
})
