import Foundation
import Testing

@testable import StrataDomain
@testable import StrataTestSupport

struct ImportExportTests {
    let machine: Machine

    init() async throws { machine = try await Machine.registered() }

    @Test(arguments: [
        ("name,price,description,tags\nDesk,2,150.00,Oak,\n", "row 2, file: The row has more cells"),
        ("name;price;description\nDesk;2;a;b\n", "row 2, file: The row has more cells"),
        ("name,price,description,tags\nDesk,2,150.00,Oak\n", "row 2, price: “2”. The price seems to go on"),
        ("name,price\nA,\"1,800\"\nB,35\n", "1,800 is ambiguous"),
        ("name,price\nA,1.800\nB,4.50\n", "1.800 is ambiguous"),
        ("name,price\nA,\"1,800\"\nB,4.50\nC,\"4,50\"\n", "1,800 is ambiguous"),
        (#"[{"name":"A","price":92.389},{"name":"B","price":"4,50"}]"#, "at most two decimals"),
        ("PK\u{3}\u{4}", "Use CSV"),
    ])
    func aFileThatWouldBeMisreadIsRefused(text: String, reason: String) async throws {
        let result = try await machine.importing(text, as: text.hasPrefix("[") ? "in.json" : "in.csv")
        #expect(result.status == 3 && result.errors.contains(reason), "\(result.errors)")
        #expect(try await machine.names() == [])
    }

    @Test(arguments: ["name,price\nA,\"1,800\"\nB,\"2,450.50\"\nC,35", "name;price\nA;€1.800\nB;2450,5\nC;35"])
    func theOtherPricesSettleAMarkOfThousands(text: String) async throws {
        try await machine.importing(text)
        #expect(try await machine.prices() == ["A 1800.00", "B 2450.50", "C 35.00"])
    }

    @Test func namesThatExistAreNotDoubledUnasked() async throws {
        try await machine.importing("name,price\nKettle,29\nStraße,18\n")
        let april = "name,price\n KETTLE ,31\nstrasse,18\nSieve,4\n"
        for options in ["", "--yes"] {
            let result = try await machine.importing(april, options)
            #expect(result.status == 2 && result.errors.contains("2 names"))
        }
        #expect(try await machine.importing(april, "--match name").output == "Added 1, changed 1 and left 1 alone.\n")
        #expect(try await machine.prices() == ["Kettle 31.00", "Sieve 4.00", "Straße 18.00"])
        #expect(
            try await machine.importing("name,price\nSieve,5\nsieve,6", "--match name").errors.contains(
                "Row 2 has the same"))
        try await machine.importing("name,price\nKettle,1\n", "--match none")
        #expect(try await machine.importing("name,price\nKettle,2\n", "--match name").errors.contains("2 records have"))
    }

    @Test func aNameThatWaitsInTheOutboxExistsToo() async throws {
        _ = try await machine.add("name='Tea Kettle' price=1 --offline")
        #expect(try await machine.importing("name,price\nTea\u{A0}Kettle,2\n").status == 2)
    }

    @Test func aMisspeltColumnIsNotDroppedUnasked() async throws {
        let text = "Name,Price,Catagory,Tag\nAtlas,24,books,maps\n"
        let result = try await machine.importing(text)
        #expect(result.status == 2 && result.errors.contains("Catagory (category?), Tag (tags?)"))
        #expect(try await machine.names() == [])
        #expect(try await machine.importing(text, "--yes").status == 0)
        #expect(try await machine.importing("name,price,Prices,stock,Type\nGlobe,1,1,1,x\n").status == 0)
    }

    @Test func theLastLetterOfAFileIsKept() async throws {
        let path = try machine.home.write("in.csv", Array("price,name\n5,".utf8) + [0xF9, 0xEC, 0xE5, 0xED])
        try await machine.succeed("import \(path) --encoding cp1255")
        #expect(try await machine.names() == ["שלום"])
    }

    @Test func aMissingColumnIsOneFault() async throws {
        let result = try await machine.importing("name,category\n" + (1...500).map { "R\($0),food\n" }.joined())
        #expect(result.status == 3 && result.errors.ranges(of: "price").count == 1)
    }

    @Test(arguments: ["csv", "tsv", "json", "jsonl"])
    func onlyAnEarlierExportIsReplacedUnasked(ending: String) async throws {
        _ = try await machine.add("name=Lamp price=1")
        let path = try machine.home.write("notes." + ending, "name,price\nMy notes,1\n")
        #expect(try await machine.run("export " + path).status == 2)
        #expect(try machine.home.read("notes." + ending).contains("My notes"))
        for options in ["--yes", ""] { try await machine.succeed("export \(path) \(options)") }
    }

    @Test func aPictureReplacesNoFileUnasked() async throws {
        let id = try await machine.add("name=Lamp price=1")
        try await machine.succeed("image upload \(id) " + machine.home.write("p.gif", "GIF89a"))
        let path = try machine.home.write("notes", "My notes")
        #expect(try await machine.run("image save \(id) \(path)").status == 2)
        try await machine.succeed("image save \(id) \(path) --yes")
        #expect(try machine.home.read("notes") == "GIF89a")
    }

    @Test func aFilesEndingIsTakenAtItsWord() async throws {
        try await machine.succeed("export $STRATA_HOME/a.tsv")
        #expect(try machine.home.read("a.tsv").hasPrefix("\"id\"\t\"name\"\t"))
        try machine.home.write("b.xlsx", "name,price\nA,1\n")
        for line in ["export $STRATA_HOME/a.xlsx", "export $STRATA_HOME/a.ODS", "import $STRATA_HOME/b.xlsx"] {
            let result = try await machine.run(line)
            #expect(result.status == 3 && result.errors.contains("Use CSV"))
        }
    }
}
