// Lets others than the owner list, read, edit and delete those of a collection's records for which a rule holds.
// A migration calls this, once, after synced.js has added the collection.

const isOwn = `@request.auth.id != "" && owner = @request.auth.id`

module.exports = function share(app, name, rule) {
    const records = app.findCollectionByNameOrId(name)
    const widened = `@request.auth.id != "" && (owner = @request.auth.id || (${rule}))`
    for (const key of ["listRule", "viewRule", "updateRule", "deleteRule"]) {
        records[key] = JSON.parse(JSON.stringify(records[key])).replace(isOwn, () => widened)
    }
    app.save(records)

    // A record could refer only to its owner's records. Now it may refer to any of these whose id is known.
    for (const other of app.findAllCollections("base")) {
        for (const field of other.fields) {
            if (field.type() !== "relation" || field.collectionId !== records.id || !other.createRule) continue
            const owner = `@request.body.${field.name}.owner`
            const check = ` && (${owner} = "" || ${owner} = @request.auth.id)`
            for (const key of ["createRule", "updateRule"]) {
                other[key] = JSON.parse(JSON.stringify(other[key])).replace(check, "")
            }
            app.save(other)
        }
    }
}
