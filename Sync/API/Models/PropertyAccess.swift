/// Reads and sets one property of a model. For a stored property it uses the offset in memory, which is several times
/// faster than following the key path.
final class PropertyAccess<Model, Value> {
    private let path: WritableKeyPath<Model, Value>
    /// Nil for a property that is computed, or that has a wrapper or an observer.
    private let offset: Int?

    init(_ path: WritableKeyPath<Model, Value>) {
        self.path = path
        offset = MemoryLayout<Model>.offset(of: path)
    }

    func value(in model: Model) -> Value {
        guard let offset else { return model[keyPath: path] }
        return withUnsafePointer(to: model) { UnsafeRawPointer($0).load(fromByteOffset: offset, as: Value.self) }
    }

    func change(in model: inout Model, _ change: (inout Value) -> Bool) -> Bool {
        guard let offset else { return change(&model[keyPath: path]) }
        return withUnsafeMutablePointer(to: &model) {
            change(&(UnsafeMutableRawPointer($0) + offset).assumingMemoryBound(to: Value.self).pointee)
        }
    }
}
