import Foundation
import StrataInfrastructure

/// Pushes record changes to open WebSockets. The changes are read from the database, so changes that other processes
/// made are pushed too.
final class Events: Sendable {
    private struct Listener {
        let session: Session
        var lastChange: Int
        var isOpen = false
    }

    private static let pollInterval = 0.5
    private let store: Store
    private let faults: Faults
    private let state = Guarded<(listeners: [Socket: Listener], isRunning: Bool)>(([:], false))
    private let hasListeners = Guarded(false)
    private let wakeUp = DispatchSemaphore(value: 0)

    init(store: Store, faults: Faults) {
        self.store = store
        self.faults = faults
    }

    /// Registers a socket. Call this before answering the handshake, so that no change after the handshake is missed.
    func expect(_ socket: Socket, of session: Session) throws(Problem) {
        let listener = Listener(session: session, lastChange: try store.read { try $0.lastChange() })
        state.update { $0.listeners[socket] = listener }
    }

    func open(_ socket: Socket) {
        state.update { state in
            state.listeners[socket]?.isOpen = true
            if !state.isRunning { onOwnThread(run) }
            state.isRunning = true
            hasListeners.update { $0 = true }
        }
    }

    func close(_ socket: Socket) { state.update { $0.listeners[socket] = nil } }
    func stop() { state.update { $0.listeners = [:] } }

    /// Pushes changes now instead of at the next poll. This method does not lock `state`, because that lock may be held
    /// during a write to a slow listener.
    func noteChange() {
        if hasListeners.value { wakeUp.signal() }
    }

    @Sendable private func run() {
        while pushChanges() { _ = wakeUp.wait(timeout: .now() + Self.pollInterval) }
    }

    /// Sends new changes, and returns whether any socket is still open. The lock is held while writing, because
    /// civetweb (the C web server) reuses a connection as soon as `close` returns.
    private func pushChanges() -> Bool {
        state.update { state in
            for (socket, listener) in state.listeners where listener.isOpen {
                guard let changes = try? changes(for: listener) else {
                    socket.sendClose()
                    state.listeners[socket] = nil
                    continue
                }
                for change in changes { socket.send(change.json) }
                state.listeners[socket]?.lastChange = changes.last?.number ?? listener.lastChange
                if !changes.isEmpty { wakeUp.signal() }
            }
            state.isRunning = state.listeners.values.contains(where: \.isOpen)
            hasListeners.update { [isRunning = state.isRunning] in $0 = isRunning }
            return state.isRunning
        }
    }

    private func changes(for listener: Listener) throws(Problem) -> [(number: Int, json: String)] {
        guard try !faults.isOffline() else { throw Problem(503) }
        return try store.read { database in
            guard try database.row("SELECT 1 FROM tokens WHERE session = ?", [.text(listener.session.id)]) != nil else {
                throw Problem(401)
            }
            return try database.changes(of: listener.session.user, in: nil, after: listener.lastChange, limit: 1_000)
        }
    }
}
