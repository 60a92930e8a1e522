extension Terminal {
    package func edit(fileAt path: String) async -> Bool {
        clearActivity()
        return await Program.run(#"eval "${EDITOR:-${VISUAL:-vi}} \"\$1\"""#, with: [path])
    }
}
