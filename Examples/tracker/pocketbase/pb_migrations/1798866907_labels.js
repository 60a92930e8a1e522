migrate((app) => {
    require(`${__hooks}/synced.js`)(app, "labels", [
        {"name": "name", "type": "text", "required": true, "max": 200},
    ])
})
