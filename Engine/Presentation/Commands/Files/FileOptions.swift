import EngineDomain
import StrataTerminal

// The options that `import` and `export` share.

extension Parameter {
    static let file = word("FILE", required: false)
    static let fileFormat = option(
        "--format", "csv|tsv|json|jsonl|excel", summary: "The format of the file. By default, its ending decides.")
}

extension Context {
    /// Nil means standard input or standard output.
    var filePath: String? { self[.file] == "-" ? nil : self[.file] }

    /// The collection that `--collection` names, or else the first one. An unknown name is reported later, by the use
    /// case.
    func schema(among schemas: [Schema]) -> Schema {
        schemas.first { $0.name.plural == self[.option("--collection")] } ?? schemas[0]
    }
}
