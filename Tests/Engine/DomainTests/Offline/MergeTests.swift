import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct MergeTests {
    let base = ItemRecord.sample().erased
    var renaming: Write { .edit(base, to: next(["name": "Mine"]).fields) }

    /// The next version of `base`.
    private func next(_ input: RecordInput) -> AnyRecord {
        var record = base
        record.fields = ItemFields.schema.apply(input, to: base.fields).values
        record.version += 1
        return record
    }

    @Test func differentFieldsMerge() {
        let theirs = next(["description": "Brass"])
        #expect(
            Merge(renaming, theirs: theirs)
                == .rebased(.edit(theirs, to: next(["description": "Brass", "name": "Mine"]).fields)))
    }

    @Test func theSameFieldIsAConflict() { #expect(Merge(renaming, theirs: next(["name": "Theirs"])) == .conflict) }
    @Test func theSameChangeIsNoConflict() { #expect(Merge(renaming, theirs: next(["name": "Mine"])) == .nothingLeft) }
    @Test func anEditOfADeletedRecordIsAConflict() { #expect(Merge(renaming, theirs: nil) == .conflict) }
    @Test func aDeleteOfADeletedRecordIsDone() { #expect(Merge(.delete(base), theirs: nil) == .nothingLeft) }

    @Test func aDeleteOfAnEditedRecordIsAConflict() {
        var pictured = next([:])
        #expect(Merge(.delete(base), theirs: pictured) == .rebased(.delete(pictured)))
        pictured.imageURL = "/new"
        #expect(Merge(.delete(base), theirs: pictured) == .conflict)
        #expect(Merge(.delete(base), theirs: next(["tags": "kept"])) == .conflict)
    }

    @Test(arguments: [(Merge.Side.mine, "Mine"), (.theirs, "Theirs")])
    func resolvingKeepsTheFieldsThatDidNotClash(side: Merge.Side, name: String) {
        let write = Write.edit(base, to: next(["name": "Mine", "tags": "mine"]).fields)
        let theirs = next(["name": "Theirs", "description": "Brass"])
        #expect(
            Merge(resolving: write, theirs: theirs, for: side)
                == .rebased(.edit(theirs, to: next(["name": name, "tags": "mine", "description": "Brass"]).fields)))
    }

    @Test func aDeleteInConflictIsCarriedOutOrGivenUp() {
        let theirs = next(["name": "Theirs"])
        #expect(Merge(resolving: .delete(base), theirs: theirs, for: .mine) == .rebased(.delete(theirs)))
        #expect(Merge(resolving: .delete(base), theirs: theirs, for: .theirs) == .nothingLeft)
    }

    @Test func joinedWritesKeepTheBaseThatEachFieldsWriterSaw() {
        let seenLater = next(["price": "20"])
        let joined = Write(joining: [renaming, .edit(seenLater, to: next(["price": "10"]).fields)])
        #expect(joined.writtenFields.map(\.name) == ["name", "price"])
        #expect(Merge(joined, theirs: next(["price": "30"])) == .conflict)
    }

    @Test func anEntryThatMayHaveBeenSavedNeverBecomesQueuedAgain() {
        let entry = OutboxEntry(number: 1, write: renaming, key: "k", state: .queued)
        #expect(entry.after(.notSent(.noAnswer()))?.state == .queued)
        #expect(entry.after(.unknown(.noAnswer()))?.after(.notSent(.noAnswer())) == entry.with(.unknown))
    }

    @Test func anotherBodyGetsAnotherKey() {
        let rebased = OutboxEntry(number: 1, write: renaming, key: "k", state: .unknown).after(
            .changedElsewhere(next(["tags": "x"])))
        #expect(rebased?.state == .queued)
        #expect(rebased?.key != "k")
    }
}
