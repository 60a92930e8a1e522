package import EngineDomain
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// Shows each reference as the title of its record. If that record is not stored on this machine, its id is shown.
struct Titles {
    var lookup: (any LookupUseCase)?

    func text(of field: FieldInfo, in values: FieldValues?) -> String {
        guard let target = field.target else { return values?.shownText(of: field) ?? "" }
        return names(of: values?[field].ids ?? [], in: target.plural)
    }

    /// Returns the error with the ids in a conflict replaced by titles.
    func naming(_ error: AppError) -> AppError {
        if case .parked(let entry, let reason) = error.engineError {
            return .engine(.parked(entry: entry, reason: naming(reason)))
        }
        return switch error {
        case .conflict(.changedElsewhere(let title, let clashes)):
            .conflict(.changedElsewhere(title: title, clashes.map(naming)))
        default: error
        }
    }

    private func naming(_ clash: FieldClash) -> FieldClash {
        guard let collection = clash.facts.refersTo else { return clash }
        func named(_ ids: String) -> String { names(of: TagList.tags(in: ids), in: collection) }
        var new = clash
        (new.base, new.mine, new.theirs, new.facts.refersTo) = (
            named(clash.base), clash.mine.map(named), named(clash.theirs), nil
        )
        return new
    }

    private func names(of ids: [String], in collection: String) -> String {
        let names = ids.map { lookup?.storedTitle(of: $0, in: collection) ?? $0 }
        return names.count == 1 ? names[0] : TagList.text(of: names.sorted())
    }
}

/// A group without commands. Adding it to a shell lets every command show references by their titles.
package struct TitleLookup: CommandGroup {
    fileprivate let lookup: Provider<any LookupUseCase>

    package init(_ lookup: @escaping Provider<any LookupUseCase>) {
        self.lookup = lookup
    }

    package let topic = ""
    package let commands: [Command] = []

    package func amend(_ failure: inout Failure, _ context: Context) {
        // Open the store only for an error that contains a reference. `naming` changes such an error even without a
        // lookup, so an empty `Titles` can detect one.
        guard let error = failure.error, Titles().naming(error) != error else { return }
        failure.restate(as: context.titles.naming(error))
    }
}

extension Context {
    /// With `--json`, no titles are looked up, so scripts get ids as in all other JSON.
    var titles: Titles {
        let group = has(.json) ? nil : shell.groups.lazy.compactMap { $0 as? TitleLookup }.first
        return Titles(lookup: try? group?.lookup(connection.with(.always)))
    }
}
