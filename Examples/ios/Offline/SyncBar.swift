import EnginePresentation
import SwiftUI

/// Syncs when the app becomes active and after each change, and says what is still unsent.
struct SyncBar: View {
    @Environment(\.scenePhase) private var phase
    @State private var model: SyncViewModel
    private let items: any ItemUseCase

    init(_ sync: any SyncUseCase, items: any ItemUseCase) {
        _model = State(initialValue: SyncViewModel(sync))
        self.items = items
    }

    var body: some View {
        VStack {
            if let unsent = model.status?.unsent, unsent > 0 {
                Text("\(unsent) not sent yet. \(model.state.failure?.text ?? "")")
                Button("Sync Now") { Task { await model.sync() } }
            }
        }
        // A sync can wait for the server for a long time, so the count has a task of its own.
        .task {
            let changes = items.changes()
            model.refreshStatus()
            for await _ in changes { model.refreshStatus() }
        }
        .task(id: phase) {
            guard phase == .active else { return }
            let changes = items.changes()
            await model.sync()
            await model.syncInBackground { _ in }
            for await _ in changes { await model.syncInBackground { _ in } }
        }
    }
}
