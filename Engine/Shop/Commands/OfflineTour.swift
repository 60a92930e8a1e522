import EngineDomain
package import StrataCommands

extension [Tour.Stop] {
    /// The last stops of the tour in the full app.
    @MainActor package static let offline = [
        Tour.Stop(
            title: "An offline write",
            story: "A write is on disk before anything is sent. It shows at once, and a sync delivers it.",
            lines: ["items edit @1 tags=kitchen --offline": 0, "outbox": 0, "sync": 0],
            files: ["Sync/Core/Rules/OutboxEntry.swift", "Engine/Data/Offline/OfflineWrites.swift"]),
        Tour.Stop(
            title: "A conflict",
            story:
                "Another user changes the price. An edit of another field would be merged, but this edit is refused.",
            lines: ["elsewhere search teapot": 0, "elsewhere items edit @1 price=30": 0, "items edit @1 price=19": 7],
            files: ["Sync/Core/Rules/Merge.swift"]),
    ]
}
