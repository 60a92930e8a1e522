migrate((app) => {
    require(`${__hooks}/synced.js`)(app, "projects", [
        {"name": "name", "type": "text", "required": true, "max": 200},
        {"name": "phone", "type": "text", "required": false, "max": 200},
    ])
})
