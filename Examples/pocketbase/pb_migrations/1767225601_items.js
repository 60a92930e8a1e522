migrate((app) => {
    require(`${__hooks}/synced.js`)(app, "items", [
        { name: "name", type: "text", required: true, max: 200, presentable: true },
        // PocketBase would refuse a required number that is 0.
        { name: "price", type: "number", min: 0, max: 999999999.99 },
        { name: "category", type: "select", values: ["electronics", "clothing", "books", "food", "other"] },
        { name: "description", type: "text", max: 10000 },
        { name: "tags", type: "json" },
        {
            name: "image",
            type: "file",
            protected: true,
            maxSize: 20 << 20,
            mimeTypes: ["image/png", "image/jpeg", "image/gif", "image/webp"],
        },
    ])
})
