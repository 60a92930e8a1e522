package import EngineDomain
import Foundation
package import StrataPresentation
package import TrackerDomain

/// The next open tasks that have a time.
package final class AgendaViewModel: ViewModel<[Record<TaskFields>]> {
    private let tasks: any RecordUseCase<TaskFields>

    package init(_ tasks: any RecordUseCase<TaskFields>) {
        self.tasks = tasks
    }

    package func show() async {
        let query = Query<TaskFields>(\.done == false, \.due != nil).sorted(by: \.due, \.title)
        await load { () async throws(AppError) in try await tasks.page(of: query).value.elements }
    }
}
