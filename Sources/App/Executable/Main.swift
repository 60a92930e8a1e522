import StrataShell

#if Engine
    import EngineShell
    import StrataShopShell

    private typealias Program = FullApp
#else
    private typealias Program = PlainApp
#endif

@main
enum Main {
    static func main() async { await Program.main() }
}
