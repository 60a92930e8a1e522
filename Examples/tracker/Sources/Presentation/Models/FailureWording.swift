public import StrataDomain
public import StrataPresentation
import TrackerDomain

// swift-format-ignore: AvoidRetroactiveConformances
extension FailureCode: @retroactive WordedFailure {
    /// The words for each of the app's own failures.
    public var message: (text: String, recovery: Recovery)? {
        switch self {
        case .planLimit: ("Your plan has no room for another project.", .askAdministrator)
        default: nil
        }
    }
}
