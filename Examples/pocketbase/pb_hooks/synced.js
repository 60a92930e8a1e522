// Adds a collection with all that Strata needs to keep it in step. The migrations call this.

const isOwn = `@request.auth.id != "" && owner = @request.auth.id`

// A write may name the time of the change that it is based on. Times count milliseconds, so a second write within the
// same one would leave the time as it was, and is refused.
const isCurrent = `(@request.query.if_updated = "" || (@request.query.if_updated = updated && updated != @now))`

module.exports = function addSyncedCollection(app, name, fields) {
    const users = app.findCollectionByNameOrId("users")
    const records = new Collection({
        type: "base",
        name,
        listRule: isOwn,
        viewRule: isOwn,
        createRule: isOwn,
        updateRule: `${isOwn} && @request.body.owner:changed = false && ${isCurrent}`,
        deleteRule: `${isOwn} && ${isCurrent}`,
        fields: [
            { type: "relation", name: "owner", collectionId: users.id, required: true, cascadeDelete: true },
            { type: "autodate", name: "created", onCreate: true },
            { type: "autodate", name: "updated", onCreate: true, onUpdate: true },
        ],
        indexes: [`CREATE INDEX ${name}_by_owner ON "${name}" (owner, id)`],
    })
    // It is saved before it has its own fields, since one of them may refer to the collection itself.
    app.save(records)
    fields.forEach(({ target, ...field }, index) => {
        if (target) {
            const others = app.findCollectionByNameOrId(target)
            field.collectionId = others.id
            // A record may refer only to its owner's records, unless shared.js has widened who may see those.
            // An id that leads nowhere passes here, so that the field's own check can name it.
            const owner = `@request.body.${field.name}.owner`
            const isShared = JSON.parse(JSON.stringify(others.listRule))?.includes("(owner = @request.auth.id || (")
            const check = isShared ? "" : ` && (${owner} = "" || ${owner} = @request.auth.id)`
            records.createRule += check
            records.updateRule += check
        }
        records.fields.addAt(index + 1, new Field(field))
    })
    app.save(records)
    addFeed(app, records)
}

// NAME_changes has a row for each record that an owner has ever had, numbered by its last change. Triggers fill it, so
// the admin page's edits are in it too. `key` is the record's id, and `record` is empty once it is no longer theirs.
function addFeed(app, records) {
    const name = records.name
    const changes = `${name}_changes`
    app.save(
        new Collection({
            type: "base",
            name: changes,
            listRule: isOwn,
            fields: [
                { type: "number", name: "number", onlyInt: true },
                { type: "text", name: "owner" },
                { type: "text", name: "key" },
                { type: "relation", name: "record", collectionId: records.id },
            ],
            indexes: [
                `CREATE UNIQUE INDEX ${changes}_in_order ON ${changes} (number)`,
                `CREATE UNIQUE INDEX ${changes}_by_key ON ${changes} (key, owner)`,
                `CREATE INDEX ${changes}_by_owner ON ${changes} (owner, number)`,
                `CREATE INDEX ${changes}_by_record ON ${changes} (record)`,
            ],
        }),
    )
    const note = (row, record) => `
        REPLACE INTO ${changes} (key, number, owner, record)
        VALUES (${row}.id, (SELECT coalesce(max(number), 0) + 1 FROM ${changes}), ${row}.owner, ${record});`
    const triggers = [
        `${name}_added AFTER INSERT ON "${name}" BEGIN ${note("new", "new.id")} END`,
        `${name}_edited AFTER UPDATE ON "${name}" BEGIN ${note("new", "new.id")} END`,
        `${name}_moved AFTER UPDATE ON "${name}" WHEN old.owner != new.owner BEGIN ${note("old", "''")} END`,
        `${name}_deleted AFTER DELETE ON "${name}" BEGIN ${note("old", "''")} END`,
        // Or a create that is sent again would bring back a record that has been deleted since.
        // PocketBase reads this message as a duplicate id.
        `${name}_once BEFORE INSERT ON "${name}" WHEN EXISTS (SELECT 1 FROM ${changes} WHERE key = new.id)
        BEGIN SELECT RAISE(ABORT, 'UNIQUE constraint failed: ${name}.id'); END`,
    ]
    for (const trigger of triggers) app.db().newQuery("CREATE TRIGGER " + trigger).execute()
}
