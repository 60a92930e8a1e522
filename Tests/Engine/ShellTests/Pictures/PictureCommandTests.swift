import Foundation
import Testing

@testable import EngineCommands
@testable import EngineDomain
@testable import EngineFakes
@testable import StrataDomain
@testable import StrataShopDomain

@MainActor
struct PictureCommandTests {
    /// Each picture is a GIF, and only old.gif exists.
    private struct Pictures: PictureUseCase {
        func picture(of item: Snapshot<AnyRecord>) -> Data { Data() }
        func wouldReplace(_ path: String) -> Bool { path == "old.gif" }
        func save(pictureOf id: String, to path: String) -> PictureFile {
            PictureFile(path: path, size: 6, firstBytes: Array("GIF89a".utf8))
        }

        func upload(fileAt path: String, to id: String, shown: AnyRecord?, _ input: RecordInput) -> AnyRecord {
            ItemRecord.sample(id, name: input["name"] ?? "").erased
        }
    }

    @Test(arguments: [
        ("image upload a in.gif name=Light", "Uploaded the picture of “Light”."),
        ("image save a old.gif", "old.gif exists, and was left as it is."),
        ("image save a new.jpg", "It is a GIF file, and was not converted."),
    ])
    func eachCommandSaysWhatItDid(line: String, text: String) async {
        let shell = TestShell()
        let commands = PictureCommands(items: shell.commands(shell.items)) { _ in Pictures() }
        #expect(await shell.run(line, with: [commands]).screen.contains(text))
    }
}
