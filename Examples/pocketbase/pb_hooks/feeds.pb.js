// A feed has each owner's own records. Where a collection's list rule says anything else, its feed would not be true, so it
// answers 410. Strata then reads the list itself, which holds just what the rule allows.
onRecordsListRequest((event) => {
    const name = event.collection.name
    if (name.endsWith("_changes") && event.collection.fields.getByName("record") && !event.hasSuperuserAuth()) {
        const records = event.app.findCachedCollectionByNameOrId(event.collection.fields.getByName("record").collectionId)
        if (JSON.stringify(records.listRule) !== JSON.stringify(event.collection.listRule)) {
            throw new ApiError(410, "This collection is shared, so it has no feed.")
        }
    }
    event.next()
})
