import SwiftUI

@main
struct CatalogueApp: App {
    // Write Services.plain() for the hand-written repository, which needs the network.
    private let makeServices = Services.engine()

    var body: some Scene {
        WindowGroup { RootScreen(makeServices) }
    }
}
