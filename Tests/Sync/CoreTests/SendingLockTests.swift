import Testing

@testable import StrataSyncCore
@testable import StrataSyncSQLite
@testable import StrataTestSupport

struct SendingLockTests {
    private let folder = TemporaryFolder()

    @Test(.timeLimit(.minutes(1))) func theLockIsWantedOnlyWhileSomeoneWaitsForIt() async throws {
        let outbox = try StandaloneDatabase(folder: folder.path, schemas: []).outbox
        let held = try await outbox.lock()
        #expect(!outbox.isLockWanted())
        async let second = outbox.lock()
        while !outbox.isLockWanted(), !Task.isCancelled { await Task.yield() }
        held.release()
        try await second.release()
        #expect(!outbox.isLockWanted())
    }
}
