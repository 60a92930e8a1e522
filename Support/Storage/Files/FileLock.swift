import Foundation

/// A lock that one task of one process holds at a time. The system releases it if the process dies.
public struct FileLock: Sendable {
    private let file: OpenFile

    /// Waits without blocking a thread. The holder may be a suspended process, so the wait has an end.
    public static func acquire(_ path: String, patience: Duration = .seconds(30)) async throws(StorageError) -> FileLock
    {
        let file = try OpenFile(private: path, flags: O_RDWR)
        let deadline = ContinuousClock.now + patience
        while flock(file.descriptor, LOCK_EX | LOCK_NB) != 0 {
            guard errno == EWOULDBLOCK else { throw StorageError(errno: errno, path: path) }
            guard ContinuousClock.now < deadline else { throw StorageError(.busy, path: path) }
            do { try await Task.sleep(for: .milliseconds(10)) } catch { throw StorageError(.cancelled, path: path) }
        }
        return FileLock(file: file)
    }

    /// Blocks, so it suits a lock that is held for a moment only. Any number may hold a shared one at once.
    public static func acquireBriefly(_ path: String, shared: Bool = false) throws(StorageError) -> FileLock {
        let file = try OpenFile(private: path, flags: O_RDWR)
        while flock(file.descriptor, shared ? LOCK_SH : LOCK_EX) != 0 {
            guard errno == EINTR else { throw StorageError(errno: errno, path: path) }
        }
        return FileLock(file: file)
    }

    /// Whether some task or process holds the lock alone right now.
    public static func isHeld(_ path: String) -> Bool {
        guard let file = try? OpenFile(reading: path) else { return false }
        return flock(file.descriptor, LOCK_SH | LOCK_NB) != 0
    }

    /// Whether some task or process holds the lock right now, alone or shared.
    package static func isHeldOrShared(_ path: String) -> Bool {
        guard let file = try? OpenFile(reading: path) else { return false }
        return flock(file.descriptor, LOCK_EX | LOCK_NB) != 0
    }

    /// Lets the next one in. Dropping the last copy of the lock does so too.
    public func release() { flock(file.descriptor, LOCK_UN) }
}
