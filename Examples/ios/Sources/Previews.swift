import StrataDomain
import StrataFakes
import SwiftUI

struct Previews: PreviewProvider {
    private static let items = FakeItems([.sample("1", name: "Lamp"), .sample("2", name: "Desk")])

    private static var unreachable: FakeItems {
        let items = FakeItems()
        items.behaviour.failure = .networkUnavailable(.refused)
        return items
    }

    static var previews: some View {
        NavigationStack { ItemListScreen(items.useCase) }
        NavigationStack { ItemListScreen(unreachable.useCase) }
        NavigationStack { ItemFormScreen(items.useCase, editing: items.items[0]) }
        LoginScreen(FakeAuth()) {}
        ProfileScreen(FakeUsers(), account: FakeAuth()) {}
    }
}
