import Foundation
import Testing

@testable import EngineInfrastructure
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct DeviceTests {
    let folder = TemporaryFolder()

    @Test func theCacheDropsWhatWasUsedLeastRecently() async {
        let cache = ByteCache(folder: folder.path, memoryLimit: 150, diskLimit: 10_000)
        let entry = ByteCache.Entry(bytes: Data(count: 100), etag: "\"e\"")
        for key in ["a", "../b"] { await cache.store(entry, for: key) }
        _ = await cache.entry(for: "a")
        await cache.store(entry, for: "c")
        #expect(folder.entries == [".total"] + ["a", "c"].map(Digest.name).sorted())
        #expect(await ByteCache(folder: folder.path).entry(for: "a") == entry)
        // Only the last one fits in memory.
        for name in folder.entries { unlink(folder.path + "/" + name) }
        #expect(await [cache.entry(for: "a"), cache.entry(for: "c")] == [nil, entry])
    }

    @Test(arguments: [
        ("DEVTYPE=wlan", "up", NetworkInterfaces.Kind?.some(.wifi)), ("DEVTYPE=wwan", "unknown", .cellular),
        ("", "up", .wired), ("", "down", nil),
    ])
    func theKindOfNetworkIsReadFromTheSystem(event: String, state: String, kind: NetworkInterfaces.Kind?) throws {
        for (file, text) in ["uevent": event, "operstate": state, "type": "1", "device": ""] {
            try folder.write("net0/" + file, text + "\n")
        }
        try folder.write("lo/operstate", "unknown\n")
        #expect(NetworkInterfaces(folder: folder.path).active == kind)
    }

}
