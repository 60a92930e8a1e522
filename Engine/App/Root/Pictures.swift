import EngineData
package import EngineDomain
import EngineInfrastructure
import StrataData
import StrataDomain
import StrataInfrastructure

extension Wiring {
    package func pictures(of schema: Schema) -> any PictureUseCase {
        let cache = ByteCache(folder: link.folders.cache(of: account.id ?? ""))
        return DefaultPictureUseCase(
            pictures: CachedPictureRepository(link.collections[index(of: schema)], api: api, cache: cache, mode: mode),
            items: repositories[index(of: schema)])
    }
}
