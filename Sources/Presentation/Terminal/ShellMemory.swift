/// What one shell keeps for one account: its view models, and what it has shown.
@MainActor
package final class ShellMemory {
    package typealias PageTurn = @MainActor (Context) async throws -> Void

    private struct Key: Hashable {
        let type: ObjectIdentifier
        let connection: Connection?
    }

    /// What `next` and `prev` do. Nil until a list has been shown.
    package var paging: (next: PageTurn?, previous: PageTurn?)?
    private var objects: [Key: AnyObject] = [:]

    /// The one object of its type, or the one for a connection. It is made when it is first asked for.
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
