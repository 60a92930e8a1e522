package import EngineEndpoints
import StrataShopDomain

/// Every collection. The first one is the default for `search`, `import` and `export`.
package let collections: [RemoteCollection] = [
    RemoteCollection(ItemFields.schema),
    RemoteCollection(OrderFields.schema),
    // new-feature adds here
]
