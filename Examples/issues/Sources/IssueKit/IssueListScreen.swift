#if canImport(SwiftUI)
    import StrataSync
    import SwiftUI

    /// A live list of the open issues, with buttons to settle each conflict. It syncs for as long as it is shown.
    public struct IssueListScreen: View {
        private let store: SyncStore
        @State private var issues: [Synced<Issue>] = []
        @State private var conflicts: [SyncProblem] = []
        @State private var failure: String?

        public init(store: SyncStore) { self.store = store }

        public var body: some View {
            List {
                if let failure { Text(failure).foregroundStyle(.red) }
                ForEach(conflicts) { problem in
                    Text("\(problem.reason) \(problem.fields.joined(separator: ", "))")
                    Button("Keep Mine: \(problem.mine(as: Issue.self)?.title ?? "deleted")") {
                        perform { try await store.resolve(problem, keeping: .mine) }
                    }
                    Button("Keep Theirs: \(problem.theirs(as: Issue.self)?.title ?? "deleted")") {
                        perform { try await store.resolve(problem, keeping: .theirs) }
                    }
                }
                ForEach(issues) { issue in
                    LabeledContent(issue.title, value: issue.isPending ? "Not sent yet" : "#\(issue.serverID ?? "")")
                    Button("Close") { perform { try await store.edit(issue) { $0.isOpen = false } } }
                }
            }
            .task { await showingFailure { try await store.keepSyncing() } }
            .task {
                let query = Query<Issue>(\.isOpen == true).sorted(by: \.title)
                await showingFailure { for try await rows in store.observe(query) { issues = rows } }
            }
            .task {
                await showingFailure {
                    for try await problems in store.observeProblems() {
                        conflicts = problems.filter { $0.kind == .conflict && $0.rowID(as: Issue.self) != nil }
                    }
                }
            }
        }

        private func perform(_ work: @escaping @MainActor () async throws -> Void) {
            Task { await showingFailure(work) }
        }

        private func showingFailure(_ work: @MainActor () async throws -> Void) async {
            do { try await work() } catch { failure = "\(error)" }
        }
    }
#endif
