import Foundation
import StrataInfrastructure

/// Creates the demo account and its catalogue. The data is the same on every machine, except for ids and dates.
enum Seed {
    private struct Shelf {
        let category: String
        let prices: ClosedRange<Int>
        let things: [(name: String, tag: String)]
        let variants: [(name: String, tag: String)]
        let note: String
    }

    private static let shelves = [
        Shelf(
            category: "books", prices: 9...42,
            things: [
                ("Mosses", "nature"), ("Night Skies", "science"), ("Old Maps", "history"), ("Bread", "cooking"),
                ("Tide Pools", "nature"), ("Bridges", "design"), ("Typefaces", "design"), ("Clouds", "science"),
                ("Spices", "cooking"), ("Lighthouses", "history"), ("Songbirds", "nature"), ("Knots", "craft"),
                ("Glaciers", "science"), ("Pottery", "craft"), ("Railways", "history"),
            ],
            variants: [
                ("Field Guide to %", "paperback"), ("A Short History of %", "hardback"),
                ("The Book of %", "illustrated"),
                ("Notes on %", "essays"),
            ], note: "With an index and a list of further reading."),
        Shelf(
            category: "electronics", prices: 14...320,
            things: [
                ("Headphones", "audio"), ("Keyboard", "desk"), ("Speaker", "audio"), ("Reading Lamp", "home"),
                ("Charger", "power"), ("Trackball", "desk"), ("Radio", "audio"), ("Kitchen Scale", "home"),
                ("Camera", "photo"), ("Weather Station", "home"), ("Microphone", "audio"), ("Bike Light", "outdoor"),
            ],
            variants: [
                ("Wireless %", "wireless"), ("Pocket %", "travel"), ("Studio %", "pro"), ("Refurbished %", "used"),
            ],
            note: "Comes with a USB-C cable and a two-year warranty."),
        Shelf(
            category: "clothing", prices: 12...160,
            things: [
                ("Scarf", "winter"), ("Shirt", "everyday"), ("Cardigan", "winter"), ("Socks", "everyday"),
                ("Cap", "outdoor"),
                ("Jacket", "outdoor"), ("Trousers", "everyday"), ("Gloves", "winter"), ("Apron", "home"),
                ("Waistcoat", "formal"), ("Pyjamas", "home"), ("Overcoat", "formal"),
            ],
            variants: [
                ("Merino %", "wool"), ("Linen %", "linen"), ("Corduroy %", "cotton"), ("Recycled Fleece %", "recycled"),
            ],
            note: "Wash cold and dry flat."),
        Shelf(
            category: "food", prices: 2...24,
            things: [
                ("Almonds", "snack"), ("Green Tea", "drink"), ("Paprika", "spice"), ("Oats", "breakfast"),
                ("Coffee Beans", "drink"), ("Sea Salt", "spice"), ("Dried Figs", "snack"), ("Buckwheat", "pantry"),
                ("Cocoa Nibs", "baking"), ("Red Lentils", "pantry"), ("Hazelnuts", "baking"), ("Barley", "pantry"),
            ],
            variants: [("Organic %", "organic"), ("Smoked %", "smoked"), ("%, 1 kg", "bulk"), ("% Gift Tin", "gift")],
            note: "Keep in a cool, dry place."),
        Shelf(
            category: "other", prices: 4...75,
            things: [
                ("Bookend", "home"), ("Planter", "garden"), ("Pen Tray", "desk"), ("Bird Feeder", "garden"),
                ("Coat Hook", "home"), ("Chess Set", "games"), ("Ruler", "desk"), ("Spinning Top", "games"),
                ("Picture Frame", "home"),
            ],
            variants: [("Walnut %", "wood"), ("Brass %", "metal"), ("Cork %", "cork"), ("Ceramic %", "handmade")],
            note: "No two are quite alike."),
    ]

    private static let otherScripts = [
        ("한글 서체 도감", "books", "디자인"), ("유자차", "food", "drink"), ("무선 이어폰", "electronics", "audio"),
        ("茶の本", "books", "essays"), ("藍染めの手ぬぐい", "clothing", "cotton"), ("龙井茶", "food", "drink"),
        ("Атлас облаков и ветров", "books", "science"), ("Θυμαρίσιο μέλι", "food", "breakfast"),
        ("Straßenkarte der Alpen", "books", "travel"), ("Crème de marrons", "food", "baking"),
        ("Sunflower Seeds 🌻", "other", "garden"),
    ]

    static func addAccount(to database: Database) throws(StorageError) -> Int {
        let hash = PasswordHash(of: "demo-password")
        let user = try Accounts.addUser(email: "demo@example.com", name: "Demo User", hash: hash, to: database) ?? 1
        try database.run("UPDATE users SET bio = 'Keeps the demo catalogue.'")
        return user
    }

    /// Saves the sample items, and returns their ids.
    static func plantCatalogue(for user: Int, among tables: [DemoTable], in database: Database) throws(StorageError)
        -> [String]
    {
        guard let table = DemoTable.named("items", in: tables) else { return [] }
        let items = catalogue(in: table)
        for (index, var item) in items.enumerated() {
            if index % 6 == 0 {
                try item.setPicture(Artwork.png(for: item.values["name"]?.text ?? ""), type: "image/png", in: database)
            }
            let age = TimeInterval(items.count - index) * 29_000
            try item.save(for: user, in: database, at: Store.timestamp(Date(timeIntervalSinceNow: -age)))
        }
        return items.map(\.id)
    }

    static func plant(_ rows: [DemoServer.Samples.Row], for user: Int, among tables: [DemoTable], in database: Database)
        throws(StorageError)
    {
        for (index, row) in rows.enumerated() {
            guard let table = DemoTable.named(row.table, in: tables) else { continue }
            let age = TimeInterval(rows.count - index) * 29_000
            try Record(in: table, row.values).save(
                for: user, in: database, at: Store.timestamp(Date(timeIntervalSinceNow: -age)))
        }
    }

    /// Takes one item from each category in turn, so that the first page shows every category.
    private static func catalogue(in table: DemoTable) -> [Record] {
        var items: [Record] = []
        func add(_ name: String, description: String? = nil, price: String, category: String, tags: [String]) {
            let values: [String: DemoValue] = [
                "name": .text(name), "description": description.map(DemoValue.text) ?? .null, "price": .text(price),
                "category": .text(category), "tags": .texts(tags),
            ]
            items.append(Record(in: table, values))
        }
        for round in 0..<60 {
            for shelf in shelves where round < shelf.things.count * shelf.variants.count {
                let (lap, place) = round.quotientAndRemainder(dividingBy: shelf.things.count)
                let thing = shelf.things[place]
                let variant = shelf.variants[(place + lap) % shelf.variants.count]
                let price = shelf.prices.lowerBound + (round * 37 + 9) % shelf.prices.count
                add(
                    variant.name.replacing("%", with: thing.name), description: round % 3 == 2 ? nil : shelf.note,
                    price: "\(price).\(["50", "00", "90", "95"][round % 4])", category: shelf.category,
                    tags: [thing.tag, variant.tag])
            }
            guard round % 2 == 1, round / 2 < otherScripts.count else { continue }
            let (name, category, tag) = otherScripts[round / 2]
            add(name, price: "\(8 + round).00", category: category, tags: [tag])
        }
        return items
    }
}
