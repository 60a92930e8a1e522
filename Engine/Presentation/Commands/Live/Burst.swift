import EngineDomain
import StrataPresentation
import StrataTerminal

/// Summarizes many changes to one collection in one line.
struct Burst {
    /// Up to this many changes that arrive together are printed one on each line, without a summary.
    static let largestShown = 5

    private var added = 0
    private var changed = 0
    private var fields: [FieldInfo] = []
    private var deleted = 0
    private var deletedTitles: [String] = []

    mutating func add(_ watched: WatchedChange) {
        if watched.change.record == nil {
            deleted += 1
            if let title = watched.formerTitle, deletedTitles.count < 3 { deletedTitles.append("“\(title)”") }
        } else if watched.formerTitle == nil {
            added += 1
        } else {
            changed += 1
            fields += watched.fields.filter { !fields.contains($0) }
        }
    }

    func line(about collection: CollectionName) -> Text {
        let titles = deletedTitles + (deleted > deletedTitles.count ? ["…"] : [])
        let parts = [(added, "added", []), (changed, "changed", fields.map(\.name)), (deleted, "deleted", titles)]
            .filter { $0.0 > 0 }
            .map { count, verb, names in
                "\(count.grouped) \(verb)" + (names.isEmpty ? "" : " (\(names.joined(separator: ", ")))")
            }
        return Text(collection.plural + ": ", .yellow) + Text(parts.joined(separator: ", "))
    }
}
