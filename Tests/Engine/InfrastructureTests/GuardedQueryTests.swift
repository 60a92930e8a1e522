import Testing

@testable import EngineInfrastructure
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct GuardedQueryTests {
    /// The view's reference is a function that counts its calls. With no index, it is called for every pair of rows.
    @Test(arguments: [
        "SELECT count(child.id) FROM parent LEFT JOIN child ON owner = parent.id",
        "SELECT sum((SELECT count(*) FROM child WHERE owner = parent.id)) FROM parent",
    ])
    func aJoinOnAReferenceReadsEachRowOnce(sql: String) throws {
        let folder = TemporaryFolder()
        let table = """
            CREATE TABLE t (id TEXT PRIMARY KEY);
            WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 100) INSERT INTO t SELECT x FROM n
            """
        let database = try Database(path: folder.path + "/db", migrations: [.init("table", table)])
        let calls = Shared(0)
        try database.define("counted", arguments: 1) { arguments in
            calls.update { $0 += 1 }
            return .text(String(decoding: arguments[0], as: UTF8.self))
        }
        let id = QueryView.Column("id", sql: "id")
        let owner = QueryView.Column("owner", sql: "CAST(counted(id) AS TEXT)", role: .reference)
        let views = [("parent", [id]), ("child", [id, owner])].map {
            QueryView($0, columns: $1, from: "main.t", refersToItself: false)
        }

        let row = try GuardedQuery(sql, on: database, views: views, instants: InstantCollation { _ in nil }).next()
        #expect(row.map { "\($0[0])" } == "integer(100)")
        #expect(calls.value == 100)
    }
}
