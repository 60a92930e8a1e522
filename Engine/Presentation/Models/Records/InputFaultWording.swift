import EngineDomain
import StrataPresentation

extension InputFault: Worded {
    package var wording: String {
        switch self {
        case .cannotChange(let old, let new): "It cannot go from \(old) to \(new)."
        case .lockedWhile(let field, let value): "It cannot change while the \(field) is \(value)."
        case .notADate: "That is not a date. Write it as 2026-03-01."
        case .notATime:
            "That is not a time. Write it as 2027-01-05 09:30. UTC, the local zone's name or an offset such as +01:00 may follow."
        case .skippedTime: "That time does not exist here: the clocks are put forward past it."
        case .repeatedTime(let times):
            "That time comes twice here, as the clocks are put back. Write \(times.joined(separator: " or "))."
        case .notADecimal(let places):
            "Use a number under a billion in size, with at most \(places.counting("decimal"))."
        case .ambiguousComma(let text):
            "\(text) is ambiguous: its comma could set off thousands or decimals. Leave it out, or write a point."
        case .valueNotKnown: "Its present value is not stored on this machine yet. Run sync first."
        case .sharedName(let count, let candidates):
            "\(count.grouped) records have that name. Use an id: \(candidates.joined(separator: "; "))"
                + (count > candidates.count ? "; and more." : ".")
        case .badSQL(let message): "SQLite says: \(message)."
        case .notAQuery: "Give one SELECT, which reads only the views that sql alone lists."
        case .sqlParameter(let name): "\(name) is a parameter, and sql has no value for it. Write the value itself."
        case .notATimeInSQL(let text):
            "\(text) is not a time here. Write a time in single quotes, as in '2027-01-05' or '2027-01-05T09:30:00+01:00'."
        case .queryTooLarge:
            "The query is over a limit: 5,000,000 rows, 1 GB of results or of memory, 4 MB in one value, or 64 MB in one row."
        case .readOnly: "Only the server sets it."
        case .notAPicture: "That is not a PNG, JPEG, GIF or WebP file."

        case .notAName: "Use up to 64 letters, digits, dots, dashes and underscores."
        case .notAHeader: "Give the header's name alone, and a value with no control characters."
        case .builtIn: "The built-in server cannot be removed."

        case .notForAPI(let name): "A \(name) server takes only its own tokens. Sign in to it with a password."
        case .notAnAmount: "Give an amount such as 2, or a share such as 10%. += raises, and -= lowers."
        case .setAndAdjusted: "Give it a new value, or raise or lower it, but not both."

        case .notInConflict: "It is not in conflict. Retry it or discard it."
        case .notAComparison(let signs):
            "Write a field, a sign and a value. The signs are: \(signs.joined(separator: " "))."
        case .joinedConditions: "A condition cannot join two with “or” or “and”. Give each by itself; all must hold."
        case .listAfterContains:
            #"~ takes one text, and no list. Use = for a list, or write \, for a comma in the text."#
        case .tooManyConditions(let maximum): "That is over the limit of \(maximum) conditions, where each tag is one."
        case .noSuchRecord(let title): "“\(title)” does not exist."

        case .noLongerFits(let value): "“\(value)” was typed when this field had another name or type."
        }
    }
}

extension ClashFacts: Worded {
    /// The sentences that follow the values in a conflict's message.
    package var wording: String {
        (brokenRule.map { ". " + $0.wording } ?? "")
            + (isComputed ? ". Mine was worked out from the base, so it does not count their change." : "")
    }
}
