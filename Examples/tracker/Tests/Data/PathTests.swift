import EngineEndpoints
import Testing
import TrackerData

@Test func noTwoCollectionsShareAPath() {
    #expect(Set(collections.map(\.path)).count == collections.count)
}
