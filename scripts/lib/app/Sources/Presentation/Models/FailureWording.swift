import SampleDomain
public import StrataDomain
public import StrataPresentation

// swift-format-ignore: AvoidRetroactiveConformances
extension FailureCode: @retroactive WordedFailure {
    /// The words for each of the app's own failures.
    public var message: (text: String, recovery: Recovery)? {
        switch self {
        default: nil
        }
    }
}
