public import EngineDomain
import StrataDomain

/// The input that a form has received so far. A control binds to a field's value, as in `$form.draft.due`, or to its
/// text, as in `$form.draft[text: \.price]`. Text that cannot be parsed yet is kept, and the form reports its error.
@dynamicMemberLookup
public struct Draft<Fields: RecordFields>: Equatable, ExpressibleByDictionaryLiteral, Sendable {
    /// The texts by field name. A field that is absent is not changed.
    public var input: RecordInput
    /// The values that are shown for fields without input.
    var base = Fields()

    /// Begins with these texts, by field name.
    public init(_ input: RecordInput) { self.input = input }

    /// Creates a draft from texts by field name, as in `["name": "Lamp"]`. If a name appears twice, the last text is
    /// used.
    public init(dictionaryLiteral texts: (String, String)...) { input = Dictionary(texts) { $1 } }

    /// Compares only `input`, not the values that are shown for fields without input.
    public static func == (left: Draft, right: Draft) -> Bool { left.input == right.input }

    /// A field's value. While its text cannot be parsed, this is the value from before the edit.
    public subscript<Value: FieldType>(dynamicMember path: WritableKeyPath<Fields, Value>) -> Value {
        get {
            let field = Fields.field(at: path)
            guard let text = input[field.name] else { return base[keyPath: path] }
            // A text field must get back exactly what is being typed, so the text is neither trimmed nor checked for
            // length.
            let value =
                field.kind == .text && !text.isEmpty
                ? .text(text) : (try? field.value(of: text)) ?? field.value(written: text)
            return value.flatMap(Value.init(fieldValue:)) ?? base[keyPath: path]
        }
        set {
            let field = Fields.field(at: path)
            input[field.name] = field.text(of: newValue.fieldValue)
        }
    }

    /// A field's text, just as it was typed.
    public subscript<Value: FieldType>(text path: WritableKeyPath<Fields, Value>) -> String {
        get {
            let field = Fields.field(at: path)
            return input[field.name] ?? field.kind.shownText(of: base[keyPath: path].fieldValue)
        }
        set { input[Fields.field(at: path).name] = newValue }
    }

    /// A field's text, for a front end that knows fields only by their names.
    public subscript(name: String) -> String? {
        get { input[name] }
        set { input[name] = newValue }
    }
}
