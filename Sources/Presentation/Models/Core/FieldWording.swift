package import Domain

extension FieldError {
    package var detail: UserMessage.Detail {
        UserMessage.Detail(field: field, row: row, record: record, text: reason.wording)
    }
}

extension [FieldError] {
    /// What a form shows beside each field.
    var byField: [String: String] { Dictionary(map { ($0.field, $0.reason.wording) }) { first, _ in first } }
}

extension FieldClash {
    var detail: UserMessage.Detail {
        let sides = ["base “\(base)”", mine.map { "mine “\($0)”" }, "theirs “\(theirs)”"]
        let text =
            sides.compactMap { $0 }.joined(separator: ", ") + (brokenRule.map { ". " + $0.wording } ?? "")
            + (isComputed ? ". Mine was worked out from the base, so it does not count their change." : "")
        return UserMessage.Detail(field: field, row: nil, record: nil, text: text)
    }
}

extension ValidationError {
    fileprivate var wording: String {
        switch self {
        case .required: "A value is required."
        case .tooShort(let minimum): "Use at least \(minimum) characters."
        case .tooLong(let maximum): "Use at most \(maximum.grouped) characters."
        case .tooMany(let maximum): "Use at most \(maximum)."
        case .tooLarge(let bytes): "It is over the limit of \(bytes.asBytes)."
        case .notAWholeNumber(let range):
            "Use a whole number from \(range.lowerBound.grouped) to \(range.upperBound.grouped)."
        case .notOneOf(let choices): "Use one of: \(choices.joined(separator: ", "))."
        case .notAnEmail: "That is not an email address."
        case .doesNotMatch: "The two passwords differ."
        case .notAnID: "That is not an id."
        case .notADate: "That is not a date. Write it as 2026-03-01."
        case .notAURL: "Use an http or https URL with no user, password or query, such as https://host/api/v1."
        case .notADigest: "Use the SHA-256 digest of the public key, in hex or base64."
        case .taken: "That is in use already."
        case .notAPrice: "That is not a price. Write it as 19.90."
        case .priceOutOfRange: "Use a price from 0 to 999,999,999.99."
        case .tooManyDecimals: "Use at most two decimals."
        case .ambiguousNumber(let text):
            "\(text) is ambiguous: its mark could set off thousands or decimals. Write \(text.filter(\.isNumber)), or two decimals."
        case .notSendable: "It holds something that cannot be sent in a URL or a header."
        case .sharedValue(let count):
            "\(count.grouped) records have that value, so it could mean any of them. Use an id."
        case .refusedByServer(let reason): reason ?? "The server refused it, and gave no reason."
        case .tooLargeForServer: "It is too large for the server."
        case .notKept(let value): "The server did not keep “\(value)”."
        case .noLongerFits(let value): "“\(value)” was typed when this field had another name or type."
        case .cannotChange(let old, let new): "It cannot go from \(old) to \(new)."
        case .lockedWhile(let field, let value): "It cannot change while the \(field) is \(value)."
        case .breaksRule(let sentence): sentence

        case .notAPicture: "That is not a PNG, JPEG, GIF or WebP file."

        case .notAName: "Use up to 64 letters, digits, dots, dashes and underscores."
        case .notAHeader: "Give the header's name alone, and a value with no control characters."
        case .notForAPI(let name): "A \(name) server takes only its own tokens. Sign in to it with a password."
        case .builtIn: "The built-in server cannot be removed."

        case .notAnAmount: "Give an amount such as 2, or a share such as 10%. += raises, and -= lowers."
        case .setAndAdjusted: "Give it a new value, or raise or lower it, but not both."

        case .notInConflict: "It is not in conflict. Retry it or discard it."
        case .notAComparison(let signs):
            "Write a field, a sign and a value. The signs are: \(signs.joined(separator: " "))."
        case .joinedConditions: "A condition cannot join two with “or” or “and”. Give each by itself; all must hold."
        case .tooManyConditions(let maximum): "That is over the limit of \(maximum) conditions, where each tag is one."
        case .noSuchRecord(let title): "“\(title)” does not exist."

        case .notText(let encoding):
            "This line is not \(encoding) text. Name the file's encoding, as in --encoding windows-1252 or --encoding utf-16."
        case .unknownEncoding(let name): "No encoding is named \(name). Try windows-1252, latin1 or utf-16."
        case .noHeader:
            "No header was found. One of the first 50 rows must name two columns, such as name and price. Name other headings as in --map name=Title. For JSON, give --format."
        case .repeatedColumn: "The column appears twice."
        case .strayCells: "The row has more cells than the header. Put quotes around a value that holds the separator."
        case .brokenQuotes: "A quoted cell is not closed properly. Write a quote inside one as two."
        case .notJSON: "That is not a JSON object."
        case .notAJSONArray:
            "That is not a JSON array, or an object that holds one array of records. For one object a line, give --format jsonl."
        case .notPlainValue: "Use text or a number."
        case .missingColumn:
            "The file has no such column. Name one with --map FIELD=COLUMN, or give every row one value with --set FIELD=VALUE."
        case .splitPrice: "The price seems to go on in the next cell. Put quotes around a price that holds a comma."
        case .spreadsheetFormat:
            "A spreadsheet's own format is not supported. Use CSV, which every spreadsheet opens and saves."
        case .tooManyCells(let maximum): "The row is over the limit of \(maximum.grouped) cells."
        case .tooManyRows(let maximum): "It is over the limit of \(maximum.grouped) rows."
        case .cellTooLarge(let bytes): "A cell is over the limit of \(bytes.asBytes)."
        case .repeated(let firstRow): "Row \(firstRow) has the same value."
        case .noSuchColumn(let heading, let others):
            "The file has no column “\(heading)”. It has: \(others.joined(separator: ", "))."
        case .idWithoutOrigin:
            "The ids have no origin, so they may be another system's. Give --ids match to edit those records, or --ids ignore to add the rows."
        case .foreignReference:
            "This id is from another server or account. Import the records that it refers to first, on this machine."
        case .takesUpLines(let lines): "This row takes up lines \(lines.lowerBound) to \(lines.upperBound) of the file."
        case .joinedLines(let lines):
            "A stray quote seems to join lines \(lines.lowerBound) to \(lines.upperBound) into one cell. Put quotes around a cell that holds a quote, and write that as two."
        case .tooManyFaults(let maximum): "Checking stopped at the limit of \(maximum.grouped) faults."
        case .noVersion:
            "The row differs from the record, and has no version to show who changed what. Export with the version column, or give --overwrite."
        case .otherCollection: "It has none of this collection's fields. If it is another's export, give --collection."
        case .looksLikeTotal:
            "This looks like the total of the rows above. Delete the row or, if it is a record, rename it."
        case .hasUnsentWrites: "That record has a write in the outbox. Send or discard it first."
        case .recordGone: "That record no longer exists. --overwrite adds it again."
        case .staleVersion:
            "The record has changed since this version, and the row differs from it. --overwrite puts it back."
        }
    }
}
