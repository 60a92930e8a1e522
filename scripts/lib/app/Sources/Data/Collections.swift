package import EngineEndpoints
import SampleDomain

/// Every collection. The first is the one that `search`, `import` and `export` mean.
package let collections: [RemoteCollection] = [
    // new-feature adds here
]
