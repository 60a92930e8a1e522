import EngineData
import EngineDomain
import EngineEndpoints
import EngineRoot
import Foundation
import StrataData
import StrataDemoServer
import StrataDomain

extension AppDefinition {
    /// The app's collections in the form that the demo server needs: plain data, with each field named by its JSON key.
    var demoTables: [DemoTable] {
        collections.map { collection in
            let json = ReferenceBackend.forEngine.json(collection)
            let columns = collection.schema.fields.map { field in
                DemoColumn(
                    json.key(for: field), kind(of: field), required: field.isRequired, readOnly: field.isReadOnly,
                    default: Self.defaultValue(of: field))
            }
            return DemoTable(collection.path, hasPictures: collection.schema.hasPicture, columns)
        }
    }

    private func kind(of field: FieldInfo) -> DemoColumn.Kind {
        let target = collections.first { $0.schema.name == field.target }?.path ?? ""
        return switch field.kind {
        case .text: .text(field.maximum)
        case .wholeNumber: .integer(field.range)
        case .price: .price
        case .yesOrNo: .bool
        case .date: .date
        case .dateTime: .dateTime
        case .tags: .tags
        case .decimal(let places): .decimal(places: places)
        case .choice(let choices): .choice(choices)
        case .reference: .reference(to: target)
        case .references: .references(to: target)
        }
    }

    private static func defaultValue(of field: FieldInfo) -> DemoValue {
        switch (field.defaultValue, field.kind.jsonShape) {
        case (.empty, _), (.unknown, _), (.text(""), _): .null
        case (.list(let list), _): .texts(list)
        case (.number(let number), .integer): .number(Decimal(number))
        case (.number(let number), .flag): .bool(number != 0)
        case (let value, _): .text(field.text(of: value))
        }
    }
}
