import AppShell

#if Engine
    import EngineShell
    import ShopShell

    private typealias Program = FullApp
#else
    private typealias Program = PlainApp
#endif

@main
enum Main {
    static func main() async { await Program.main() }
}
