import EngineDomain
import StrataDomain
import StrataPresentation

extension FileFault: Worded {
    package var wording: String {
        switch self {
        case .notText(let encoding):
            "This line is not \(encoding) text. Name the file's encoding, as in --encoding windows-1252 or --encoding utf-16."
        case .unknownEncoding(let name): "No encoding is named \(name). Try windows-1252, latin1 or utf-16."
        case .noHeader:
            "No header was found. One of the first 50 rows must name two of the collection's fields. Name other headings with --map FIELD=COLUMN. For JSON, give --format."
        case .repeatedColumn: "The column appears twice."
        case .missingColumn:
            "The file has no such column. Name one with --map FIELD=COLUMN, or give every row one value with --set FIELD=VALUE."
        case .strayCells: "The row has more cells than the header. Put quotes around a value that holds the separator."
        case .splitPrice: "The price seems to go on in the next cell. Put quotes around a price that holds a comma."
        case .brokenQuotes: "A quoted cell is not closed properly. Write a quote inside one as two."
        case .spreadsheetFormat:
            "A spreadsheet's own format is not supported. Use CSV, which every spreadsheet opens and saves."
        case .notJSON: "That is not a JSON object."
        case .notAJSONArray:
            "That is not a JSON array, or an object that holds one array of records. For one object a line, give --format jsonl."
        case .notPlainValue: "Use text or a number."
        case .tooManyCells(let maximum): "The row is over the limit of \(maximum.grouped) cells."
        case .tooManyRows(let maximum): "It is over the limit of \(maximum.grouped) rows."
        case .cellTooLarge(let bytes): "A cell is over the limit of \(bytes.asBytes)."
        case .repeated(let firstRow): "Row \(firstRow) has the same value."
        case .takesUpLines(let lines): "This row takes up lines \(lines.lowerBound) to \(lines.upperBound) of the file."
        case .joinedLines(let lines):
            "A stray quote seems to join lines \(lines.lowerBound) to \(lines.upperBound) into one cell. Put quotes around a cell that holds a quote, and write that as two."
        case .tooManyFaults(let rows): "\(rows.grouped) rows are invalid. That is too many to list them all."
        case .badCell(let cell, let rows, let reason):
            "“\(cell)”\(rows > 1 ? ", in \(rows.grouped) rows" : ""). \(FieldError("", reason).detail.text)"
        case .ambiguousDate:
            "The dates in this column do not show whether the day or the month comes first. Write them as 2027-01-15."
        case .shortYear: "The year has only two digits. Write the date as 2027-01-15."
        case .shortenedNumber:
            "The program that saved the file has cut off some of this number's digits. Save the column with all its digits."
        case .noSuchColumn(let heading, let others):
            "The file has no column “\(heading)”. It has: \(others.joined(separator: ", "))."
        case .idWithoutOrigin:
            "The ids have no origin, so they may be another system's. Give --ids match to edit those records, or --ids ignore to add the rows."
        case .foreignReference:
            "This id is from another server or account. Import the records that it refers to first, on this machine."
        case .otherCollection: "It has none of this collection's fields. If it is another's export, give --collection."
        case .recordGone: "That record no longer exists. --overwrite adds it again."
        case .staleVersion:
            "The record has changed since this version, and the row differs from it. --overwrite puts it back."
        case .noVersion:
            "The row differs from the record, and has no version to show who changed what. Export with the version column, or give --overwrite."
        case .hasUnsentWrites: "That record has a write in the outbox. Send or discard it first."
        case .looksLikeTotal:
            "This looks like the total of the rows above. Delete the row or, if it is a record, rename it."
        }
    }
}
