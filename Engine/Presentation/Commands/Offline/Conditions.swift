import EngineDomain
import StrataDomain
import StrataTerminal

extension Context {
    /// Returns the value of each `--where`, with row numbers such as `@2` replaced by ids. The command line is updated
    /// too, so that `retry` uses the same records.
    func conditions(on schema: Schema) throws -> [String] {
        for (index, argument) in invocation.arguments.enumerated() where argument.parameter == .conditions {
            guard let condition = Condition(argument.value) else { continue }
            guard !condition.joinsAnother(in: schema) else {
                throw invocation.misuse(
                    "A condition cannot join two with “or” or “and”. Give --where for each; all must hold.")
            }
            guard let target = schema.field(condition.name)?.target else { continue }
            let parts = TagList.tags(in: condition.value)
            let ids = try parts.map { try replacingRow($0, of: target) }
            guard ids != parts else { continue }
            invocation.arguments[index].value = condition.name + condition.comparison.rawValue + TagList.text(of: ids)
        }
        return invocation.all(.conditions)
    }
}

extension Parameter {
    static let conditions = option(
        "--where", "CONDITION", repeats: true, summary: "Choose only the records that meet this condition.")
}
