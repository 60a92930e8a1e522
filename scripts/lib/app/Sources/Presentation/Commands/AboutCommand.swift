package import StrataTerminal

/// A command of the app's own, to copy or to delete.
package struct AboutCommand: CommandGroup {
    package let topic = "Shell"

    package init() {}

    package var commands: [Command] {
        [
            Command("about", [], "Say what this is.") { context in
                context.show(Sentence(text: "Sample works online and offline.", json: ["name": JSON("Sample")]))
            }
        ]
    }
}
