import StrataStorage
import StrataSyncCore

/// The fields of the app version that last opened the store. This type converts queued writes to the current fields.
struct EarlierFields {
    /// Each field's earlier kind, by the field's present name. Format 3 stored no kinds, so there the kind is empty.
    let kinds: [String: String]
    /// The present name of each renamed field, by its earlier name.
    let newNames: [String: String]
    let now: Schema

    init(kinds: [String: String], now: Schema) {
        var newNames: [String: String] = [:]
        for field in now.fields where kinds[field.name] == nil {
            if let old = field.formerName, kinds[old] != nil { newNames[old] = field.name }
        }
        self.kinds = Dictionary(kinds.map { (newNames[$0] ?? $0, $1) }) { first, _ in first }
        self.newNames = newNames
        self.now = now
    }

    private func renamed(_ values: JSONValue?) -> [String: JSONValue] {
        Dictionary((values?.object ?? [:]).map { (newNames[$0] ?? $0, $1) }) { first, _ in first }
    }

    func fitted(write json: JSONValue) -> JSONValue {
        var write = json.object
        let before = renamed(write["base"]?.object["fields"])
        let isCreate = write["operation"]?.text == #""create""#
        var stranded = renamed(write["stranded"])
        for (name, value) in isCreate ? before : renamed(write["mine"]) where !fits(value, in: name) {
            let text = text(of: value, in: name)
            if isCreate ? !text.isEmpty : value.text != before[name]?.text { stranded[name] = .string(text) }
        }
        write["base"] = write["base"].map(fitted(record:))
        write["mine"] = write["mine"].map(fitted(values:))
        for note in ["computed", "adjusted"] {
            guard case .array(let names) = write[note] else { continue }
            write[note] = .strings(names.map { text(of: $0, in: "") }.map { newNames[$0] ?? $0 })
        }
        write["stranded"] = stranded.isEmpty ? nil : .object(stranded)
        return .object(write)
    }

    func fitted(record json: JSONValue) -> JSONValue {
        guard case .object(var record) = json else { return json }
        record["fields"] = record["fields"].map(fitted(values:))
        return .object(record)
    }

    private func fitted(values: JSONValue) -> JSONValue { .object(renamed(values).filter { fits($1, in: $0) }) }

    private func fits(_ value: JSONValue, in name: String) -> Bool {
        guard let field = now.field(name), let kind = kinds[name] else { return false }
        guard kind != field.kindName else { return true }
        let stored: FieldValue =
            switch value {
            case .string(let text): text.map(FieldValue.text) ?? .empty
            case .array(let members): .list(members.map { text(of: $0, in: name) })
            default: .number(Int(value.text) ?? 0)
            }
        return field.format.canKeep(stored, storedAs: kind)
    }

    /// A stored value as the user would type it.
    private func text(of value: JSONValue, in name: String) -> String {
        switch (value, kinds[name]) {
        case (.string(let text), _): text ?? ""
        case (.array(let tags), _): TagList.text(of: tags.map { text(of: $0, in: name) })
        case (_, let kind):
            Int(value.text).flatMap { now.rules?.text(of: $0, storedAs: kind ?? "") } ?? value.text
        }
    }
}

extension JSONValue {
    fileprivate var object: [String: JSONValue] { if case .object(let members) = self { members } else { [:] } }
}
