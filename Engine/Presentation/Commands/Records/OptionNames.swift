import EngineDomain
import StrataTerminal

extension Failure {
    /// The shell's option for each argument of a use case.
    private static let optionNames = [
        InputName.pageSize: "per-page", InputName.conditions: "where", InputName.headings: "map",
        InputName.fixedValues: "set",
    ]

    /// Makes the details name the option that the user typed.
    mutating func useOptionNames() {
        guard case .invalidInput(var errors) = error, errors.contains(where: { Self.optionNames[$0.field] != nil })
        else { return }
        for index in errors.indices {
            errors[index].field = Self.optionNames[errors[index].field] ?? errors[index].field
        }
        restate(as: .invalidInput(errors))
    }
}
