import Testing

@testable import Domain
@testable import DomainFakes

struct MergeTests {
    let base = Item.sample(name: "Lamp", cents: 100)
    var renaming: Write { .edit(base, to: base.changed { $0.name = "Mine" }.fields) }

    @Test func differentFieldsMerge() {
        let theirs = base.changed { $0.description = "Brass" }
        #expect(
            Merge(renaming, theirs: theirs) == .rebased(.edit(theirs, to: theirs.changed { $0.name = "Mine" }.fields)))
    }

    @Test func theSameFieldIsAConflict() {
        #expect(Merge(renaming, theirs: base.changed { $0.name = "Theirs" }) == .conflict)
    }
    @Test func theSameChangeIsNoConflict() {
        #expect(Merge(renaming, theirs: base.changed { $0.name = "Mine" }) == .nothingLeft)
    }
    @Test func anEditOfADeletedItemIsAConflict() { #expect(Merge(renaming, theirs: nil) == .conflict) }
    @Test func aDeleteOfADeletedItemIsDone() { #expect(Merge(.delete(base), theirs: nil) == .nothingLeft) }

    @Test func aDeleteOfAnEditedItemIsAConflict() {
        var pictured = base.changed { _ in }
        #expect(Merge(.delete(base), theirs: pictured) == .rebased(.delete(pictured)))
        pictured.imageURL = "/new"
        #expect(Merge(.delete(base), theirs: pictured) == .conflict)
        #expect(Merge(.delete(base), theirs: base.changed { $0.tags = ["kept"] }) == .conflict)
    }

    @Test(arguments: [(Merge.Side.mine, "Mine"), (.theirs, "Theirs")])
    func resolvingKeepsTheFieldsThatDidNotClash(side: Merge.Side, name: String) {
        let write = Write.edit(base, to: base.changed { ($0.name, $0.tags) = ("Mine", ["mine"]) }.fields)
        let theirs = base.changed { ($0.name, $0.description) = ("Theirs", "Brass") }
        #expect(
            Merge(resolving: write, theirs: theirs, for: side)
                == .rebased(.edit(theirs, to: theirs.changed { ($0.name, $0.tags) = (name, ["mine"]) }.fields)))
    }

    @Test func aDeleteInConflictIsCarriedOutOrGivenUp() {
        let theirs = base.changed { $0.name = "Theirs" }
        #expect(Merge(resolving: .delete(base), theirs: theirs, for: .mine) == .rebased(.delete(theirs)))
        #expect(Merge(resolving: .delete(base), theirs: theirs, for: .theirs) == .nothingLeft)
    }

    @Test func anEntryThatMayHaveBeenSavedNeverBecomesQueuedAgain() {
        let entry = OutboxEntry(number: 1, write: renaming, key: "k", state: .queued)
        #expect(entry.after(.notSent(.timedOut))?.state == .queued)
        #expect(entry.after(.unknown(.timedOut))?.after(.notSent(.timedOut)) == entry.with(.unknown))
    }

    @Test func anotherBodyGetsAnotherKey() {
        let entry = OutboxEntry(number: 1, write: renaming, key: "k", state: .unknown)
        let rebased = entry.after(.overtaken(by: base.changed { $0.tags = ["x"] }))
        #expect(rebased?.state == .queued)
        #expect(rebased?.key != "k")
    }
}
