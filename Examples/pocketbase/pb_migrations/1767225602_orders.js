migrate((app) => {
    require(`${__hooks}/synced.js`)(app, "orders", [
        { name: "customer", type: "text", required: true, max: 200, presentable: true },
        { name: "item", type: "relation", required: true, target: "items" },
        { name: "quantity", type: "number", required: true, onlyInt: true, min: 1, max: 10000 },
        { name: "status", type: "select", required: true, values: ["open", "paid", "shipped"] },
        { name: "note", type: "text", max: 10000 },
    ])
})
