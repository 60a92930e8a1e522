package import EngineShell
import StrataCommands
import StrataComposition
import StrataShopCommands
import StrataShopDomain

/// The `strata` program: the engine's shell, with what the shop adds to it.
package enum FullApp: EngineApp {
    package static let definition = AppDefinition.shop

    package static func commands(from parts: AppParts) -> [any CommandGroup] {
        var items = parts.commands(for: ItemFields.self)
        let pictures = PictureCommands(items: items, pictures: parts.provider(\.pictures))
        items.afterShow = pictures.draw
        return [
            items, pictures,
            OrderCommands(parts.commands(for: OrderFields.self), shipping: parts.provider(\.shipOrder)),
            parts.tour(.offline),
        ]
    }
}
