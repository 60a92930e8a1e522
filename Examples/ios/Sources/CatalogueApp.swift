import SwiftUI

@main
struct CatalogueApp: App {
    private let makeServices = Services.plain()

    var body: some Scene {
        WindowGroup { RootScreen(makeServices) }
    }
}
