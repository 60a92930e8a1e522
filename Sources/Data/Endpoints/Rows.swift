public import StrataDomain
import StrataInfrastructure

/// A list that is decoded row by row, so that one bad row does not make the whole list fail.
package struct WireRows<Row: Decodable>: Decodable {
    package let readable: [Row]
    package let unreadable: [UnreadableRow]

    package init(from decoder: any Decoder) throws { (readable, unreadable) = try decoder.rows(Row.init) }
}

extension Decoder {
    /// Decodes each row of a list with `read`. A row that fails is added to `unreadable`, and decoding continues.
    public func rows<Row>(_ read: (any Decoder) throws -> Row) throws -> (readable: [Row], unreadable: [UnreadableRow])
    {
        var container = try unkeyedContainer()
        var readable: [Row] = []
        var unreadable: [UnreadableRow] = []
        while !container.isAtEnd {
            let row = try container.superDecoder()
            do { readable.append(try read(row)) } catch {
                // Stop when there are too many bad rows, because `requireWithinLimit` will reject the page anyway.
                guard unreadable.count <= UnreadableRow.maxPerPage else { break }
                let id = try? row.container(keyedBy: AnyKey.self).decode(WireID.self, forKey: "id")
                unreadable.append(UnreadableRow(id: id?.value, field: error.fieldPath ?? "row"))
            }
        }
        return (readable, unreadable)
    }
}

extension UnreadableRow {
    fileprivate static let maxPerPage = 1_000
}

extension [UnreadableRow] {
    /// Throws if there are more unreadable rows than a full page can hold. The whole reply is then treated as invalid.
    package func requireWithinLimit() throws(AppError) {
        if count > UnreadableRow.maxPerPage {
            throw .decoding(.tooManyUnreadableRows(limit: UnreadableRow.maxPerPage))
        }
    }
}
