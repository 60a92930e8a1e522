package import EngineEndpoints
import TrackerDomain

/// Every collection. The first is the one that `search`, `import` and `export` mean.
package let collections: [RemoteCollection] = [
    RemoteCollection(TaskFields.schema),
    RemoteCollection(ProjectFields.schema),
    RemoteCollection(LabelFields.schema),
    // new-feature adds here
]
