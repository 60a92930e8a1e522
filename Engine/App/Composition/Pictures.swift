import DataLayer
import Domain
import EngineData
import EngineDomain
import EngineInfrastructure
import Infrastructure
import ShopData
import ShopDomain

extension Wiring {
    var pictures: any PictureUseCase {
        let cache = ByteCache(folder: link.folders.cache(of: account.id ?? ""))
        return DefaultPictureUseCase(
            pictures: CachedPictureRepository(.items, api: api, cache: cache, mode: mode),
            items: repository(for: ItemFields.schema))
    }
}
