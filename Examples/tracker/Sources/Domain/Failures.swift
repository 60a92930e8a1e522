package import Domain

extension FailureCode {
    package static let planLimit = FailureCode("plan_limit")
}
