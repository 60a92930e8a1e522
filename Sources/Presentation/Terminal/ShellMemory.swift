/// The state that the shell keeps between commands for one account, such as view models and the current page.
@MainActor
package final class ShellMemory {
    package typealias PageTurn = @MainActor (Context) async throws -> Void

    private struct Key: Hashable {
        let type: ObjectIdentifier
        let connection: Connection?
    }

    /// The actions of `next` and `prev`. Nil until a list has been shown.
    package var paging: (next: PageTurn?, previous: PageTurn?)?
    private var objects: [Key: AnyObject] = [:]

    /// Returns the stored object for this type and connection. Calls `make` to create it the first time.
    package func object<Object: AnyObject>(for connection: Connection? = nil, _ make: () throws -> Object) rethrows
        -> Object
    {
        let key = Key(type: ObjectIdentifier(Object.self), connection: connection)
        if let kept = objects[key] as? Object { return kept }
        let made = try make()
        objects[key] = made
        return made
    }
}
