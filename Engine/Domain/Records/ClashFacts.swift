/// What the engine knows about a field in a conflict, besides its values.
public struct ClashFacts: Hashable, Sendable {
    /// Set if the values are ids in this collection. A front end can show the records' titles instead.
    public var refersTo: String?
    /// Set if keeping the changes of both sides would break a rule.
    public var brokenRule: ValidationError?
    /// Whether the user's value was calculated from the base value, as by `+=`.
    public var isComputed = false
}

extension FieldClash {
    /// The engine's facts, which are stored in `addOn`.
    public var facts: ClashFacts {
        get { addOn?.value as? ClashFacts ?? ClashFacts() }
        set { addOn = newValue == ClashFacts() ? nil : OtherReason(newValue) }
    }
}
