import EngineEndpoints
import ShopData

extension RemoteCollection {
    static let items = ShopData.collections[0].asMain
}
