import StrataDomain

// The app's own failures are named here, as in: package static let planLimit = FailureCode("plan_limit")
extension FailureCode {}
