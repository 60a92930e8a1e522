import Testing

@testable import StrataData
@testable import StrataDomain
@testable import StrataFakes
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct SessionTests {
    let folder = TemporaryFolder()
    let old = Tokens(access: Secret("a"), refresh: Secret("r"))
    let new = Tokens(access: Secret("b"), refresh: Secret("s"))
    var session: SessionFiles { SessionFiles(folder: folder.path, secrets: SecretStore(keyring: nil)) }

    @Test func oneAccountNeverGetsAnothersTokens() throws {
        try session.begin(.sample, tokens: old)
        #expect(
            try ["1", "2", nil].map { try AccountTokens(session: session, accountID: $0).tokens() } == [old, nil, nil])
    }

    @Test func aRefreshThatLandsAfterLogoutSignsNoOneIn() throws {
        try session.begin(.sample, tokens: old)
        try session.end()
        #expect(try AccountTokens(session: session, accountID: "1").replace(old, with: new) == nil)
        #expect(try session.tokens() == nil)
    }
}
