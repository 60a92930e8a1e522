public import EngineDomain
import StrataDomain

/// What a form has been given so far. A control binds to a field's value, as in `$form.draft.due`, or to its text, as in
/// `$form.draft[text: \.price]`. A text that cannot be read yet is kept, and the form has its error.
@dynamicMemberLookup
public struct Draft<Fields: RecordFields>: Equatable, ExpressibleByDictionaryLiteral, Sendable {
    /// The texts by field name. A field that is absent is left as it is.
    public var input: RecordInput
    /// What shows where nothing has been given.
    var base = Fields()

    /// Begins with these texts, by field name.
    public init(_ input: RecordInput) { self.input = input }

    /// Texts by field name, as in `["name": "Lamp"]`. If a name comes twice, the last text counts.
    public init(dictionaryLiteral texts: (String, String)...) { input = Dictionary(texts) { $1 } }

    /// Compares only what has been given, and not what shows where nothing has.
    public static func == (left: Draft, right: Draft) -> Bool { left.input == right.input }

    /// While its text cannot be read, a field has the value that it had before.
    public subscript<Value: FieldType>(dynamicMember path: WritableKeyPath<Fields, Value>) -> Value {
        get {
            let field = Fields.field(at: path)
            guard let text = input[field.name] else { return base[keyPath: path] }
            // A text field must get back what is being typed into it, with its spaces and whatever its length.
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

    /// For a front end that knows fields only by their names.
    public subscript(name: String) -> String? {
        get { input[name] }
        set { input[name] = newValue }
    }
}
