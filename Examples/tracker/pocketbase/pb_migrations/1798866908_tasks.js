migrate((app) => {
    require(`${__hooks}/synced.js`)(app, "tasks", [
        {"name": "title", "type": "text", "required": true, "max": 200},
        {"name": "project", "type": "relation", "required": true, "target": "projects"},
        {"name": "labels", "type": "relation", "maxSelect": 1000, "target": "labels"},
        {"name": "due", "type": "date", "required": false},
        {"name": "hours", "type": "json"},
        {"name": "done", "type": "bool"},
        {"name": "finished", "type": "date", "required": false},
    ])
})
