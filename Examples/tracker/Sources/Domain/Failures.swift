package import StrataDomain

extension FailureCode {
    package static let planLimit = FailureCode("plan_limit")
}
