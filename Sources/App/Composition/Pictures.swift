import DataLayer
import Domain
import Infrastructure

extension Wiring {
    var pictures: any PictureUseCase {
        let cache = ByteCache(folder: link.folders.cache(of: account.id ?? ""))
        return DefaultPictureUseCase(
            pictures: CachedPictureRepository(api: api, cache: cache, mode: mode),
            items: repository(for: ItemFields.schema))
    }
}
