import StrataDomain
import StrataTerminal
import Testing

@testable import EngineDomain
@testable import EngineFakes
@testable import StrataShopCommands
@testable import StrataShopDomain

@MainActor
struct OrderCommandTests {
    @Test(arguments: [(OrderStatus.paid, "Shipped “Corner”."), (.open, "It cannot go from open to shipped.")])
    func onlyAPaidOrderShips(status: OrderStatus, text: String) async {
        var fields = OrderFields()
        fields.customer = "Corner"
        fields.status = status
        let orders = FakeRecordUseCase([Order.sample("1", fields)])
        let shipping = DefaultShipOrderUseCase(orders: DefaultRecordUseCase<OrderFields>(repository: orders.repository))
        let shell = TestShell()
        let commands = OrderCommands(shell.commands(orders)) { _ in shipping }
        #expect(await shell.run("orders ship 1", with: [commands]).screen.contains(text))
    }
}
