import Domain
import EngineDomain
import Terminal

extension Context {
    /// What follows each `--where`, with an id in place of a row. That replaces the row in the line too, so that
    /// `retry` means the same record.
    func conditions(on schema: Schema) throws -> [String] {
        for (index, argument) in invocation.arguments.enumerated() where argument.parameter == .conditions {
            guard let condition = Condition(argument.value) else { continue }
            guard !condition.joinsAnother(in: schema) else {
                throw invocation.misuse(
                    "A condition cannot join two with “or” or “and”. Give --where for each; all must hold.")
            }
            guard let field = schema.field(condition.name), field.target != nil else { continue }
            invocation.arguments[index].value =
                condition.name + condition.comparison.rawValue + (try replacingRows(in: condition.value, of: field))
        }
        return invocation.all(.conditions)
    }
}

extension Parameter {
    static let conditions = option("--where", "CONDITION", repeats: true)
}
