/// A small summary of any number of writes: their count, a sample to show, and a checksum of all of them. A plan is
/// calculated again when it runs, and continues only if the checksum is the same.
public struct PlannedWrites: Sendable {
    /// The most writes that `sample` holds.
    public static let sampleSize = 1_000

    /// The total number of writes, including those that are not in `sample`.
    public private(set) var count = 0
    /// The first writes, in order.
    public private(set) var sample: [Write] = []
    private(set) var checksum = 0

    mutating func add(_ write: Write) {
        count += 1
        if sample.count < Self.sampleSize { sample.append(write) }
        let values = [write.base.fields, write.mine].compactMap { $0 }.flatMap { $0.schema.fields.map($0.text) }
        checksum = ([String(checksum), write.isCreate ? "" : write.base.id] + values).checksum
    }
}

/// Collects the errors of many records. Keeps only the first 1,000, because a longer list would not help the user.
struct RecordErrors {
    private var found: [(error: FieldError, title: String, id: String)] = []

    mutating func add(_ new: [FieldError], of record: AnyRecord) {
        for error in new where found.count < FieldError.mostNamed { found.append((error, record.title, record.id)) }
    }

    /// Throws `invalidInput` if there are errors. If several records have the same title, such as one customer's
    /// orders, each error also gives its record's id.
    func throwIfAny() throws(AppError) {
        let byTitle = Dictionary(grouping: found, by: \.title).mapValues { Set($0.map(\.id)) }
        let errors = found.map { error, title, id in
            var error = error
            error.record = byTitle[title] == [id] ? title : "\(title) (\(id))"
            return error
        }
        try validate { $0.add(errors) }
    }
}
