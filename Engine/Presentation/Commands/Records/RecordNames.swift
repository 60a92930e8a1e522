package import EngineDomain
import EnginePresentation
import StrataDomain
import StrataPresentation
package import StrataTerminal

/// Resolves the shell's ways to name a record: a row number such as `@2` or, for the record that a command acts on, its
/// title. Titles in reference fields are resolved by the Domain layer instead.
@MainActor
package struct RecordNames {
    private let lookup: Provider<any LookupUseCase>

    package init(_ lookup: @escaping Provider<any LookupUseCase>) { self.lookup = lookup }

    /// Returns the id that an argument refers to. The id also replaces the argument in the command line, so that
    /// `retry` uses the same record.
    func id(_ parameter: Parameter, in collection: CollectionName, _ context: Context) async throws -> String {
        let id = try await ids(of: [context[parameter] ?? ""], in: collection, context)[0]
        if context.has(parameter) { context.invocation[parameter] = id }
        return id
    }

    /// Returns the text that was typed for a field, with row numbers replaced by ids. The command line is updated too.
    func value(_ parameter: Parameter, of field: FieldInfo, _ context: Context) throws -> String? {
        guard let text = context[parameter], field.target != nil else { return context[parameter] }
        context.invocation[parameter] = try context.replacingRows(in: text, of: field)
        return context[parameter]
    }

    /// Tab completions: the ids that have been shown, and the titles that are known without a request.
    func suggestions(in collection: CollectionName, _ context: Context) -> [String] {
        guard context.shell.mode != .oneShot else { return [] }
        let ids = (try? context.shown().all(in: collection).map(\.id)) ?? []
        return ids + known(in: collection, holding: context.typedValue, context).map(\.title)
    }

    func suggestions(for field: FieldInfo, in schema: Schema, _ context: Context) -> [String] {
        guard field.kind.storage == .list else {
            if let target = field.target { return suggestions(in: target, context) }
            return field.choices ?? (field.kind == .yesOrNo ? ["yes", "no"] : [])
        }
        let begun = String(context.typedValue.split(separator: ",", omittingEmptySubsequences: false).last ?? "")
        let records = known(in: field.target ?? schema.name, holding: begun, context)
        return context.continuingList(
            with: records.flatMap { field.isSet ? [TagList.text(of: [$0.title])] : $0.fields[field].list ?? [] })
    }

    func cost(ofDeleting record: AnyRecord, _ context: Context) async -> DeleteCost? {
        try? await context.useCase(lookup).cost(ofDeleting: record)
    }

    /// Returns the id that each text refers to. All titles are looked up in one call.
    func ids(of texts: [String], in collection: CollectionName, _ context: Context) async throws -> [String] {
        var ids = try texts.map { try context.replacingRow($0, of: collection) }
        guard context.shell.mode != .oneShot else { return ids }
        let shown = try context.shown()
        let places = ids.indices.filter { ids[$0] == texts[$0] && shown[ids[$0], in: collection] == nil }
        let found = try await context.useCase(lookup).ids(of: places.map { texts[$0] }, in: collection)
        for (place, id) in zip(places, found) { ids[place] = id }
        return ids
    }

    private func known(in collection: CollectionName, holding text: String, _ context: Context) -> [AnyRecord] {
        let stored = try? lookup(context.connection.with(.whenUnreachable)).storedRecords(holding: text, in: collection)
        return ((try? context.shown().all(in: collection)) ?? []) + (stored ?? [])
    }
}
