package import EngineEndpoints
import StrataShopDomain

/// Every collection. The first is the one that `search`, `import` and `export` mean.
package let collections: [RemoteCollection] = [
    RemoteCollection(ItemFields.schema),
    RemoteCollection(OrderFields.schema),
    // new-feature adds here
]
