import Domain
package import EngineData
import ShopDomain

extension RemoteCollection {
    package static let orders = RemoteCollection(OrderFields.schema, path: "orders")
}
