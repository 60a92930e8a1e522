import EngineEndpoints
import Testing
import TrackerData

/// A property with no row would never be stored or sent.
@Test func everyPropertyHasARowInItsTable() {
    let lacking = collections.map(\.schema).filter {
        Mirror(reflecting: $0.type.init()).children.count != $0.fields.count
    }
    #expect(lacking.map(\.name.plural) == [])
}
