import Foundation

/// An argument or option that a command accepts. A command declares each parameter as a constant, and uses that
/// constant to read the value, so a misspelled name does not compile.
public struct Parameter: Equatable, Sendable {
    package enum Kind: Sendable {
        /// A positional argument, such as `ITEM` in `items show ITEM`.
        case word
        /// A named value, such as `name=Tea`.
        case field
        /// An option, such as `--all` or `--page 2`.
        case option
    }

    /// Returns the values that Tab completion offers.
    public typealias Suggestions = @MainActor (Context) -> [String]

    package let kind: Kind
    package let name: String
    /// The text that help shows for the value, such as `FILE` or `on|off`. Nil for an option that takes no value.
    package let placeholder: String?
    package var isRequired = false
    var isRepeatable = false
    /// The description of an option in help.
    var summary = ""
    package var suggestions: Suggestions?

    /// Creates a positional argument, such as `TASK` in `tasks show TASK`.
    public static func word(
        _ name: String, required: Bool = true, repeats: Bool = false, suggesting: Suggestions? = nil
    )
        -> Parameter
    {
        Parameter(
            kind: .word, name: name, placeholder: name, isRequired: required, isRepeatable: repeats,
            suggestions: suggesting)
    }

    /// Creates a field, such as `name=Tea`. `required` affects only the help text, because the Domain layer reports
    /// missing fields.
    public static func field(
        _ name: String, _ placeholder: String = "…", required: Bool = false, suggesting: Suggestions? = nil
    ) -> Parameter {
        Parameter(kind: .field, name: name, placeholder: placeholder, isRequired: required, suggestions: suggesting)
    }

    /// Creates an option, such as `--page 2`. An option without a placeholder takes no value.
    public static func option(
        _ name: String, _ placeholder: String? = nil, repeats: Bool = false, summary: String = "",
        suggesting: Suggestions? = nil
    ) -> Parameter {
        Parameter(
            kind: .option, name: name, placeholder: placeholder, isRepeatable: repeats, summary: summary,
            suggestions: suggesting)
    }

    /// Two parameters are equal if they have the same name and kind.
    public static func == (left: Parameter, right: Parameter) -> Bool {
        left.name == right.name && left.kind == right.kind
    }

    var isFile: Bool { placeholder == "FILE" }
    var choices: [String]? {
        placeholder.flatMap { $0.contains("|" as Character) ? $0.split(separator: "|").map(String.init) : nil }
    }

    var synopsis: String {
        let value = (placeholder ?? "") + (isRepeatable ? "..." : "")
        return switch kind {
        case .word: value
        case .field: name + "=" + value
        case .option: placeholder == nil ? name : name + " " + value
        }
    }
}

// The global options, which may be written before or after any command.
extension Parameter {
    package static let server = option("--server", "SERVER", summary: "A named server, or a URL with its base path.") {
        $0.shell.host.serverNames()
    }
    package static let json = option("--json", summary: "Print each result as one line of JSON.")

    static let timeout = option(
        "--timeout", "SECONDS", summary: "How long one attempt at a request may take; 30 by default.")
    package static let ca = option("--ca", "FILE", summary: "Trust the certificate authorities in this PEM file.")
    package static let pin = option("--pin", "SHA256", summary: "Accept only the public key with this digest.")
    package static let allowHTTP = option("--allow-http", summary: "Allow plain http beyond this machine.")
    package static let yes = option("--yes", summary: "Answer yes to every question.")
    static let verbose = option("--verbose", summary: "Print a line for each request.")
    package static let noColor = option("--no-color", summary: "Print no colour.")
    static let help = option("--help", summary: "Show help.")
    static let version = option("--version", summary: "Show the version.")

    /// The options that choose the server and how far to trust it.
    package static let serverOptions = [server, ca, pin, allowHTTP]
    static let globalOptions = [
        server, json,
        timeout, ca, pin, allowHTTP, yes, verbose, noColor, help, version,
    ]
}

// The options of list commands.
extension Parameter {
    package static let page = option("--page", "N", summary: "Show this page.")
    package static let perPage = option("--per-page", "N", summary: "Show this many rows on a page.")
}

extension String {
    var asAbsolutePath: String { hasPrefix("/") ? self : FileManager.default.currentDirectoryPath + "/" + self }
    var expandingHome: String {
        guard hasPrefix("~/") else { return self }
        return (ProcessInfo.processInfo.environment["HOME"] ?? URL.homeDirectory.path) + dropFirst()
    }
}
