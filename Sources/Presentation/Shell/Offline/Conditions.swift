import Domain

extension RecordNames {
    /// What follows each `--where`, with an id for a reference.
    func conditions(on schema: Schema, _ context: Context) async throws -> [String] {
        var conditions = context.invocation.all(.conditions)
        for (index, text) in conditions.enumerated() {
            guard let condition = Condition(text), let target = schema.field(condition.name)?.target else { continue }
            conditions[index] =
                condition.name + condition.comparison.rawValue
                + (try await id(of: condition.value, in: target, context))
        }
        return conditions
    }
}

extension Parameter {
    static let conditions = option("--where", "CONDITION", repeats: true)
}
