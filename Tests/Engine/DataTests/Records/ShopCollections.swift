import EngineEndpoints
import StrataShopData

extension RemoteCollection {
    static let items = StrataShopData.collections[0].asMain
}
