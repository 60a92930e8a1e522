import EngineEndpoints
import SampleData
import Testing

@Test func noTwoCollectionsShareAPath() {
    #expect(Set(collections.map(\.path)).count == collections.count)
}
