import StrataPresentation

/// The ids in the last table of each kind, by its plural name. `@N` points into them.
private final class TableRows {
    var ids: [String: [String]] = [:]
}

// What every list shares: rows that can be pointed at, and pages that can be turned.
extension Context {
    package func saveRows(_ ids: [String], of plural: String) throws {
        try memory().object { TableRows() }.ids[plural] = ids
    }

    /// - Returns: The id in that row of the last table, if the text is one such as `@2`.
    package func id(inRow text: String, of singular: String, plural: String) throws -> String? {
        guard text.hasPrefix("@"), let row = Int(text.dropFirst()) else { return nil }
        guard shell.mode != .oneShot else {
            throw Failure("@\(row) works only inside the shell.", "Give the \(singular)'s id.")
        }
        let ids = try memory().object { TableRows() }.ids[plural] ?? []
        guard row >= 1, row <= ids.count else {
            throw Failure("No table of \(plural) in view has a row \(row).", "Run \(plural) list first.")
        }
        return ids[row - 1]
    }

    /// Lets `next` and `prev` go on from the page with this number.
    package func savePage(_ number: Int, hasMore: Bool, show: @escaping @MainActor (Int, Context) async throws -> Void)
        throws
    {
        let next: ShellMemory.PageTurn = { try await show(number + 1, $0) }
        let previous: ShellMemory.PageTurn = { try await show(number - 1, $0) }
        try memory().paging = (hasMore ? next : nil, number > 1 ? previous : nil)
    }

}

extension Command {
    /// `next` and `prev`. `list` is the command that they suggest when there is no list yet.
    @MainActor package static func paging(suggesting list: String) -> [Command] {
        func turnPage(_ context: Context, forward: Bool) async throws {
            guard let paging = try context.memory().paging else {
                throw Failure(
                    "This shell has shown no list yet.", "Run \(list) first or, outside the shell, give it --page N.")
            }
            guard let turn = forward ? paging.next : paging.previous else {
                return context.console.notice(forward ? "That was the last page." : "That was the first page.")
            }
            try await turn(context)
        }
        return [
            Command("next", [], "Show the next page of the last list.") { try await turnPage($0, forward: true) },
            Command("prev", [], "Show the page before.") { try await turnPage($0, forward: false) },
        ]
    }
}

/// Where a page stands in its list, as in "21–40 of 57 · next for more". A nil `size` means that there is one page.
package func pageFooter(number: Int, size: Int?, total: Int, pages: Int, hasMore: Bool, mode: Shell.Mode) -> String {
    let start = (number - 1) * (size ?? 0)
    let end = min(total, start + (size ?? total))
    let place =
        start < end ? "\((start + 1).grouped)–\(end.grouped) of \(total.grouped)" : "The list ends on page \(pages)."
    guard hasMore else { return place }
    return place + (mode == .oneShot ? " · --page \(number + 1) for more" : " · next for more")
}

/// One field of an edit, as `price: 10.00 → 11.00`.
package func change(of field: String, from old: String, to new: String) -> String {
    func short(_ text: String) -> String { text.isEmpty ? "(none)" : Text(text).truncated(to: 60).plain }
    return "\(field): \(short(old)) → \(short(new))"
}
