package import EngineCommands
package import TrackerDomain
import TrackerPresentation

package struct TaskCommands: CommandGroup {
    private let standard: RecordCommands<TaskFields>
    private let tasks: Provider<any RecordUseCase<TaskFields>>

    package init(_ standard: RecordCommands<TaskFields>, tasks: @escaping Provider<any RecordUseCase<TaskFields>>) {
        self.standard = standard
        self.tasks = tasks
    }

    package var topic: String { standard.topic }

    package var commands: [Command] {
        [
            Command(
                "tasks complete", [standard.id], "Complete a task.", retryCheck: standard.retryCheck, run: complete),
            Command("agenda", [], "List the next open tasks.", run: agenda),
        ]
    }

    private func complete(_ context: Context) async throws {
        let useCase = try context.useCase(tasks)
        let form = try await standard.form(editing: context)
        await form.write { shown async throws(AppError) in
            try await useCase.perform(.complete, on: form.id ?? "", shown: shown)
        }
        try await standard.report(form, "Completed", context)
    }

    private func agenda(_ context: Context) async throws {
        let model = AgendaViewModel(try context.useCase(tasks))
        await model.show()
        context.show(AgendaView(tasks: try model.result()))
    }
}

private struct AgendaView: View {
    let tasks: [Record<TaskFields>]

    func lines(width: Int?) -> [Text] {
        let rows = tasks.map {
            [Text($0.erased.fields.shownText(of: TaskFields.field(at: \.due))), Text($0.fields.title)]
        }
        return Table(columns: [.init(heading: "DUE"), .init(heading: "TITLE", narrowest: 10)], rows: rows).lines(
            width: width)
    }

    var json: JSON { ["titles": JSON(tasks.map { JSON($0.fields.title) })] }
}
