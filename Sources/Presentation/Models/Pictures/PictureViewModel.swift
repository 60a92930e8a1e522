public import Domain
public import Foundation

/// An item's picture.
public final class PictureViewModel: ViewModel<PictureViewModel.Outcome> {
    public enum Outcome: Equatable, Sendable {
        case picture(Data)
        case uploaded(Item)
        case saved(bytes: Int)
    }

    private let useCase: any PictureUseCase

    public init(_ useCase: any PictureUseCase) { self.useCase = useCase }

    public func show(_ item: Item, _ policy: OfflinePolicy) async {
        await load { _ async throws(AppError) in .picture(try await useCase.picture(of: item, policy)) }
    }

    public func upload(fileAt path: String, to id: ItemID, shown: Item?, text: ItemInput) async {
        await load { _ async throws(AppError) in
            .uploaded(try await useCase.upload(fileAt: path, to: id, shown: shown, text: text))
        }
    }

    public func save(pictureOf id: ItemID, to path: String, _ policy: OfflinePolicy) async {
        await load { _ async throws(AppError) in .saved(bytes: try await useCase.save(pictureOf: id, to: path, policy))
        }
    }
}
