extension [String] {
    /// As much of a line as may be written to disk. Nil if it is no command.
    func fitToKeep(afterSuccess: Bool) -> [String]? {
        guard let command = Command.matching(Invocation.splitName(from: self).name) else { return nil }
        let urls = zip([""] + self, self).filter { $0 == "--server" || $1.hasPrefix("--server=") }.map(\.1)
        if urls.contains(where: { $0.contains { $0 == "@" || $0 == "?" } }) { return command.usage.name }
        // Asking for help succeeds whatever else is on the line, so it proves nothing about the rest.
        if command.name == "help", let topic = Command.matching(Array(drop { $0 != "help" }.dropFirst())),
            topic.mayHoldSecret
        {
            return command.usage.name + topic.usage.name
        }
        let hasRun = afterSuccess && !contains { ["--help", "-h", "--version"].contains($0) }
        return command.mayHoldSecret && !hasRun ? command.usage.name : self
    }
}
