import EngineDomain
import StrataTerminal

extension Failure {
    /// Maps the name of a use case's argument to the name of the shell's option.
    private static let optionNames = [
        InputName.pageSize: "per-page", InputName.conditions: "where", InputName.headings: "map",
        InputName.fixedValues: "set",
    ]

    /// Changes the error's details to name the option that the user typed, instead of the use case's argument.
    mutating func useOptionNames() {
        guard case .invalidInput(var errors) = error, errors.contains(where: { Self.optionNames[$0.field] != nil })
        else { return }
        for index in errors.indices {
            errors[index].field = Self.optionNames[errors[index].field] ?? errors[index].field
        }
        restate(as: .invalidInput(errors))
    }
}
