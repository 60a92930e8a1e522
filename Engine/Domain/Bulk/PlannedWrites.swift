/// Any number of writes, in little memory: how many, the first few to show, and a checksum of them all.
/// A plan is worked out again when it is run, and goes ahead only if it comes to the same.
public struct PlannedWrites: Sendable {
    /// The most writes that `sample` holds.
    public static let sampleSize = 1_000

    /// How many there are, also beyond the sample.
    public private(set) var count = 0
    /// The first of them, in order.
    public private(set) var sample: [Write] = []
    private(set) var checksum = 0

    mutating func add(_ write: Write) {
        count += 1
        if sample.count < Self.sampleSize { sample.append(write) }
        let values = [write.base.fields, write.mine].compactMap { $0 }.flatMap { $0.schema.fields.map($0.text) }
        checksum = ([String(checksum), write.isCreate ? "" : write.base.id] + values).checksum
    }
}

/// The errors of many records. More than a thousand would help no one.
struct RecordErrors {
    private var found: [(error: FieldError, title: String, id: String)] = []

    mutating func add(_ new: [FieldError], of record: AnyRecord) {
        for error in new where found.count < FieldError.mostNamed { found.append((error, record.title, record.id)) }
    }

    /// Records with one title, such as a customer's orders, are told apart by their ids.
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
