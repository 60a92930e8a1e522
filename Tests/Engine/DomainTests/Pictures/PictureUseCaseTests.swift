import Foundation
import StrataFakes
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

struct PictureUseCaseTests {
    /// Every file is a GIF unless its name ends in .txt.
    private struct Pictures: PictureRepository {
        let behaviour = Behaviour()

        func inspect(fileAt path: String) -> PictureFile {
            PictureFile(path: path, size: 9, firstBytes: path.hasSuffix(".txt") ? [] : Array("GIF89a".utf8))
        }
        func picture(of item: AnyRecord) -> Data { Data() }
        func cachedPicture(of item: AnyRecord) -> Data? { nil }
        func write(_ picture: Data, to path: String) {}
        func hasContent(at path: String) -> Bool { false }

        func upload(_ file: PictureFile, with edit: Write) async throws(AppError) -> AnyRecord {
            try await behaviour.perform("upload")
            return edit.base
        }
    }

    @Test func aPictureThatTheUserMayNotHaveSeenIsNotReplaced() async {
        var current = ItemRecord.sample(version: 2)
        current.imageURL = "/items/1/image"
        let useCase = DefaultPictureUseCase(pictures: Pictures(), items: FakeRecordRepository([current]))
        await #expect(throws: AppError.engine(.pictureMayHaveChanged(title: "Lamp"))) {
            try await useCase.upload(fileAt: "a.gif", to: "1", shown: ItemRecord.sample().erased, [:])
        }
    }

    @Test(arguments: [("a.txt", "Theirs", "invalidInput(file)"), ("a.gif", "Lamp", "conflict(.changedElsewhere)")])
    func aBadFileOrAnUnseenChangeIsRefusedBeforeAnythingIsSent(path: String, shownName: String, summary: String) async {
        let pictures = Pictures()
        let useCase = DefaultPictureUseCase(
            pictures: pictures, items: FakeRecordRepository([ItemRecord.sample(name: "Theirs")]))
        let error = await #expect(throws: AppError.self) {
            try await useCase.upload(
                fileAt: path, to: "1", shown: ItemRecord.sample(name: shownName).erased, ["name": "Mine"])
        }
        #expect(error?.summary == summary && pictures.behaviour.calls == [])
    }
}
