public import StrataDomain
import StrataInfrastructure

/// A list in which a row that cannot be read does not lose the others.
package struct WireRows<Row: Decodable>: Decodable {
    package let readable: [Row]
    package let unreadable: [UnreadableRow]

    package init(from decoder: any Decoder) throws { (readable, unreadable) = try decoder.rows(Row.init) }
}

extension Decoder {
    /// The rows of a list. One that cannot be read is noted, and does not lose the others.
    public func rows<Row>(_ read: (any Decoder) throws -> Row) throws -> (readable: [Row], unreadable: [UnreadableRow])
    {
        var container = try unkeyedContainer()
        var readable: [Row] = []
        var unreadable: [UnreadableRow] = []
        while !container.isAtEnd {
            let row = try container.superDecoder()
            do { readable.append(try read(row)) } catch {
                // No one needs to hear of more: `requireWithinLimit` refuses such a page.
                guard unreadable.count <= UnreadableRow.mostOnAPage else { break }
                let id = try? row.container(keyedBy: AnyKey.self).decode(WireID.self, forKey: "id")
                unreadable.append(UnreadableRow(id: id?.value, field: error.fieldPath ?? "row"))
            }
        }
        return (readable, unreadable)
    }
}

extension UnreadableRow {
    fileprivate static let mostOnAPage = 1_000
}

extension [UnreadableRow] {
    /// More than a whole page of unreadable rows is not a list with a few bad ones.
    package func requireWithinLimit() throws(AppError) {
        if count > UnreadableRow.mostOnAPage {
            throw .decoding(.tooManyUnreadableRows(limit: UnreadableRow.mostOnAPage))
        }
    }
}
