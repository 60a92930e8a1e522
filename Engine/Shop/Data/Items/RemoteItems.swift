import Domain
package import EngineData
import ShopDomain

extension RemoteCollection {
    package static let items = RemoteCollection(ItemFields.schema, path: "items", isMain: true)
}
