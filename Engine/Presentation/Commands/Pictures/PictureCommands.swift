package import EngineDomain
import EnginePresentation
import Foundation
package import StrataDomain
import StrataPresentation
package import StrataTerminal

/// The `image` commands, and the picture that `show` draws below a record.
package struct PictureCommands<Fields: RecordFields>: CommandGroup {
    private let file = Parameter.word("FILE")
    private let texts = Fields.schema.editableFields.filter { $0.kind == .text }.map { Parameter.field($0.name) }
    private let items: RecordCommands<Fields>
    private let pictures: Provider<any PictureUseCase>

    package init(items: RecordCommands<Fields>, pictures: @escaping Provider<any PictureUseCase>) {
        self.items = items
        self.pictures = pictures
    }

    package let topic = "Files"

    package var commands: [Command] {
        [
            Command(
                "image upload", [items.id, file] + texts, "Give \(Fields.collection.withArticle) a picture.",
                detail: "PNG, JPEG, GIF or WebP, up to 20 MB.",
                example: "image upload @1 photo.jpg", retryCheck: items.retryCheck, run: upload),
            Command(
                "image save", [items.id, file], "Save \(Fields.collection.withArticle)'s picture.",
                example: "image save @1 cover.png", run: save
            ),
        ]
    }

    /// Assign this to `RecordCommands.afterShow`. If the picture cannot be loaded, the command does not fail.
    package func draw(_ item: Snapshot<Record<Fields>>, _ context: Context) async throws {
        guard item.value.imageURL != nil, !context.has(.json), let columns = context.fullConsole.pictureWidth,
            Chafa.isInstalled
        else { return }
        let useCase = try context.useCase(pictures)
        let picture = ViewModel<Data>()
        await picture.load { () async throws(AppError) in try await useCase.picture(of: item.map(\.erased)) }
        if let bytes = picture.state.content {
            context.console.clearActivity()
            if await !Chafa.draw(bytes, columns: columns) {
                context.console.notice("The picture cannot be drawn; image save keeps it.")
            }
        } else if let message = picture.state.failure, !item.isStale {
            context.console.notice("The picture cannot be shown. " + message.text)
            context.sideFailure = Failure(message)
        }
    }

    private func upload(_ context: Context) async throws {
        let form = try await items.form(editing: context)
        let useCase = try context.useCase(pictures)
        for text in texts { form.draft[text.name] = context[text] }
        await form.write { shown async throws(AppError) in
            let saved = try await useCase.upload(
                fileAt: context[file] ?? "", to: form.id ?? "", shown: shown?.erased, form.draft.input)
            return WriteResult(Record(saved))
        }
        guard let item = try form.result().record else { return }
        context.show(
            Sentence(
                text: "Uploaded the picture of “\(item.erased.title)”.", json: RecordView(record: item.erased).json)
        )
    }

    private func save(_ context: Context) async throws {
        let id = try await items.names.id(items.id, in: Fields.collection, context)
        guard let path = context[file], path != "-" else {
            throw context.invocation.misuse("A picture needs a file to go to.")
        }
        let useCase = try context.useCase(pictures)
        if useCase.wouldReplace(path) { try await context.requireConsentToReplace(path) }
        let saved = try await load { () async throws(AppError) in try await useCase.save(pictureOf: id, to: path) }
        context.show(
            Sentence(
                text: "Saved the picture, \(saved.size.asBytes).",
                json: ["bytes": JSON(saved.size), "media_type": JSON(saved.mediaType)], notices: wrongEnding(of: saved))
        )
    }

    private func wrongEnding(of file: PictureFile) -> [String] {
        guard let type = file.mediaType?.trimmingPrefix("image/") else { return [] }
        let endings = type == "jpeg" ? [".jpg", ".jpeg"] : [".\(type)"]
        guard !endings.contains(where: file.path.lowercased().hasSuffix) else { return [] }
        return ["It is a \(type.uppercased()) file, and was not converted. Its name should end in \(endings[0])."]
    }
}
