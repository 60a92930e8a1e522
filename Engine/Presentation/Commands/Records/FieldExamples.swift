extension FieldKind {
    /// A value for an example in the help.
    func example(for name: String) -> String {
        switch self {
        case .text: "'Some \(name)'"
        case .wholeNumber, .decimal: "2"
        case .price: "4.50"
        case .yesOrNo: "yes"
        case .date: "2026-03-01"
        case .dateTime: "'2026-03-01 09:30'"
        case .tags: "a,b"
        case .choice(let choices): choices.first ?? ""
        case .reference, .references: "@1"
        }
    }
}
