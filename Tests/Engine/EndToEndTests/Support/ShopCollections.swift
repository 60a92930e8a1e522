import EngineEndpoints
import StrataShopData

extension RemoteCollection {
    static let items = ShopData.collections[0].asMain
}
