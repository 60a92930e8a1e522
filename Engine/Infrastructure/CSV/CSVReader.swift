/// Why CSV could not be read.
public enum CSVFailure: Error, Equatable {
    case brokenQuotes, fieldTooLarge, tooManyFields
    /// iOS has no libcsv.
    case notBuiltIn

    /// The most fields that a record may have. It equals the number of columns in a spreadsheet.
    public static let mostFields = 16_384
}

#if os(Linux) || os(macOS)
    import StrataCCSV

    /// Reads CSV one record at a time, with libcsv.
    public final class CSVReader {
        private let fieldLimit: Int
        private var parser = csv_parser()
        private var unread: ArraySlice<UInt8>
        private var isFinished = false
        private var failure: CSVFailure?
        private var record: [String] = []
        private var ready: ArraySlice<[String]> = []
        private var followsReturn = false

        /// `fieldLimit` is the most bytes that one field may have. Nothing is parsed until `next` is called.
        public init(_ utf8: ArraySlice<UInt8>, delimiter: UInt8, fieldLimit: Int) {
            unread = utf8
            self.fieldLimit = fieldLimit
            csv_init(&parser, 0)
            csv_set_delim(&parser, delimiter)
            csv_set_blk_size(&parser, 1 << 16)
            csv_set_space_func(&parser) { $0 == UInt8(ascii: " ") ? 1 : 0 }
        }

        deinit { csv_free(&parser) }

        /// Returns the next record, or nil at the end. An error is thrown only after all earlier records have been
        /// returned.
        public func next() throws(CSVFailure) -> [String]? {
            while ready.isEmpty, !isFinished, failure == nil { parseMore() }
            if let record = ready.popFirst() { return record }
            if let failure { throw failure }
            return nil
        }

        private func parseMore() {
            let onField: @convention(c) (UnsafeMutableRawPointer?, Int, UnsafeMutableRawPointer?) -> Void = {
                CSVReader.from($2)?.addField(UnsafeRawBufferPointer(start: $0, count: $1))
            }
            let onRecord: @convention(c) (Int32, UnsafeMutableRawPointer?) -> Void = {
                CSVReader.from($1)?.endRecord(terminator: $0)
            }
            let context = Unmanaged.passUnretained(self).toOpaque()
            func parse(_ count: Int, options: Int32) -> Bool {
                // With `CSV_REPALL_NL`, an empty line is a record too, so record numbers match a spreadsheet's row
                // numbers.
                csv_set_opts(&parser, UInt8(options | CSV_REPALL_NL))
                let chunk = unread.prefix(count)
                let taken = chunk.withUnsafeBytes {
                    csv_parse(&parser, $0.baseAddress, $0.count, onField, onRecord, context)
                }
                unread = unread.dropFirst(taken)
                return taken == chunk.count
            }
            // Parse strictly, because otherwise an unclosed quote would silently swallow rows. A quote inside an
            // unquoted field, as in 27" monitor, can only be text, so that one byte is parsed without the strict
            // option.
            var isWellFormed = parse(1 << 14, options: CSV_STRICT) || parser.quoted == 0 && parse(1, options: 0)
            if parser.entry_pos > fieldLimit + 1 { failure = failure ?? .fieldTooLarge }
            if isWellFormed, unread.isEmpty {
                csv_set_opts(&parser, UInt8(CSV_STRICT | CSV_STRICT_FINI))
                isWellFormed = csv_fini(&parser, onField, onRecord, context) == 0
                isFinished = true
            }
            if !isWellFormed { failure = failure ?? .brokenQuotes }
        }

        private static func from(_ context: UnsafeMutableRawPointer?) -> CSVReader? {
            context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
        }

        private func addField(_ bytes: UnsafeRawBufferPointer) {
            if bytes.count > fieldLimit { failure = .fieldTooLarge }
            if record.count == CSVFailure.mostFields { failure = failure ?? .tooManyFields }
            record.append(String(decoding: bytes, as: UTF8.self))
        }

        private func endRecord(terminator: Int32) {
            let completesCRLF = followsReturn && terminator == CSV_LF && record.isEmpty
            followsReturn = terminator == CSV_CR
            if !completesCRLF, failure == nil { ready.append(record) }
            record = []
        }
    }

#else
    /// A placeholder for platforms without libcsv.
    public final class CSVReader {
        /// Has the same parameters as the real reader, and ignores them.
        public init(_ utf8: ArraySlice<UInt8>, delimiter: UInt8, fieldLimit: Int) {}

        /// Always throws `notBuiltIn`.
        public func next() throws(CSVFailure) -> [String]? { throw .notBuiltIn }
    }
#endif
