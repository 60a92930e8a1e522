import StrataDomain
import StrataPresentation
import Testing

@Test func aFailureThatThisBuildDoesNotKnowIsStillNamed() {
    #expect(UserMessage(.custom(FailureCode("from_a_later_build"))).text.contains("from_a_later_build"))
}
