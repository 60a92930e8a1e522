import Foundation
package import StrataSyncCore

// Filters, sorts and pages in memory, as the stored copy does in SQL. `StoreContract` tests that both give the same
// results.
extension RecordQuery {
    /// - Parameter title: Returns the title of a referenced record, for a sort by a reference.
    package func page(_ number: Int, of records: [AnyRecord], title: (CollectionName, String) -> String? = { $1 })
        -> Page<
            AnyRecord
        >
    {
        func key(_ record: AnyRecord, _ field: FieldInfo) -> [Int] {
            let value = record.value(of: field)
            guard let target = field.target else { return value.number.map { [$0] } ?? folded(field.text(of: value)) }
            return value.ids.compactMap { title(target, $0) }.map(folded).min { $0.lexicographicallyPrecedes($1) } ?? []
        }
        let found = records.filter(matches).sorted { left, right in
            guard let sort = sorts.first(where: { key(left, $0.field) != key(right, $0.field) }) else {
                return left.id < right.id
            }
            return key(left, sort.field).lexicographicallyPrecedes(key(right, sort.field)) != sort.isDescending
        }
        let size = pageSize ?? max(1, found.count)
        return Page(
            Array(found.dropFirst((number - 1) * size).prefix(size)), number: number, size: size,
            totalCount: found.count)
    }

    private func matches(_ record: AnyRecord) -> Bool {
        guard filters.allSatisfy({ $0.keeps(record.value(of: $0.field)) }) else { return false }
        guard let text else { return true }
        let texts = record.schema.fields.filter(\.isSearched).flatMap {
            record.fields[$0].list ?? [record.fields.text(of: $0)]
        }
        return texts.contains { folded($0).firstRange(of: folded(text)) != nil }
    }
}

extension Filter {
    fileprivate func keeps(_ stored: FieldValue) -> Bool {
        func key(_ value: FieldValue) -> [Int] { value.number.map { [$0] } ?? folded((value.text ?? "").evenlySpaced) }
        let (own, wanted) = (key(stored), key(value))
        var isEqual =
            stored.list.map { $0.contains(where: (value.text ?? "").isSameTag) || $0.isEmpty && wanted.isEmpty }
            ?? (own == wanted || alternatives.contains(stored))
        if let end, let start = value.number { isEqual = stored.number.map((start..<end).contains) ?? false }
        let isOrdered = stored != .empty || field.isSearched && field.storage == .text
        return switch comparison {
        case _ where stored == .unknown: false
        case .equal: isEqual
        case .notEqual: !isEqual
        case .less: isOrdered && own.lexicographicallyPrecedes(wanted)
        case .atLeast: isOrdered && !own.lexicographicallyPrecedes(wanted)
        case .greater: isOrdered && wanted.lexicographicallyPrecedes(own)
        case .atMost: isOrdered && !wanted.lexicographicallyPrecedes(own)
        case .contains:
            (stored.list?.map(FieldValue.text) ?? [stored]).contains { key($0).firstRange(of: wanted) != nil }
        }
    }
}

private func folded(_ text: String) -> [Int] {
    text.folding(options: .caseInsensitive, locale: nil).precomposedStringWithCanonicalMapping.utf8.map(Int.init)
}
