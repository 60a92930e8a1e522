import Foundation
import StrataEndpoints
import Testing

@testable import StrataData
@testable import StrataDomain
@testable import StrataInfrastructure
@testable import StrataTestSupport

struct ErrorMapperTests {
    let item = AppError.Resource.record("item", id: "7")

    private func map(
        _ error: NetworkError, _ operation: StrataData.Operation = .read(), backend: any Backend = ReferenceBackend()
    ) -> AppError {
        ErrorMapper(operation: operation, hasAccount: true, fieldErrors: backend.fieldErrors).map(error)
    }

    private func status(_ code: Int, _ body: String = "", landed: Bool = false) -> NetworkError {
        NetworkError(.status(HTTPResponse(HTTPStatus(code), body: Data(body.utf8))), mayHaveBeenSaved: landed)
    }

    @Test func everyStatusThatIsNoSuccessHasItsError() {
        let invalid = AppError.invalid("request", .refusedByServer(nil))
        let special: [Int: AppError] = [
            400: invalid, 401: .unauthorized(.refused), 403: .forbidden, 404: .notFound(item), 408: .timedOut,
            409: .conflict(.refused),
            410: .notFound(item), 412: .conflict(.refused), 413: .invalid("request", .tooLargeForServer), 415: invalid,
            422: invalid,
            429: .rateLimited(retryAfter: nil), 407: .server(.intercepted), 421: .server(.intercepted),
            425: .server(.intercepted),
            503: .server(.maintenance(retryAfter: nil)),
        ]
        for code in 100...599 {
            let usual: [Int: AppError] = [
                1: .decoding(.wrongProtocol), 3: .server(.redirectNotFollowed), 4: .unknown(code: code),
                5: .server(.failed(code: code)),
            ]
            guard let expected = special[code] ?? usual[code / 100] else { continue }
            #expect(map(status(code), .read(item)) == expected)
        }
    }

    @Test func theOperationDecidesWhatAStatusMeans() {
        #expect(map(status(401), .login) == .invalidCredentials)
        #expect(map(status(404), .login) == .notFound(.route))
        #expect(map(status(404), .read(.user("42"))) == .notFound(.user("42")))
    }

    @Test(arguments: [500, 503, 302, 401, 408, 429, 422, 412, 404])
    func aWriteThatMayHaveLandedIsUnknown(code: Int) {
        let plain = map(status(code), .write())
        #expect(map(status(code, landed: true), .write()) == .outcomeUnknown(cause: plain))
        #expect(map(status(code, landed: true), .read()) == plain)
    }

    @Test(arguments: [400, 403, 404])
    func aFailedRefreshIsNoVerdictOnTheUsersRequest(code: Int) {
        var error = status(code)
        error.isFromRefresh = true
        #expect(map(error, .write(item)) == .server(.failed(code: code)))
        error.mayHaveBeenSaved = true
        #expect(map(error, .write(item)) == .outcomeUnknown(cause: .server(.failed(code: code))))
    }

    @Test(arguments: [(true, AppError.SignInProblem.ended), (false, .notSignedIn)])
    func onlyASignInThatBeganCanHaveEnded(hasAccount: Bool, problem: AppError.SignInProblem) {
        #expect(
            ErrorMapper(operation: .read(), hasAccount: hasAccount, fieldErrors: { _ in [] }).map(
                NetworkError(.signedOut)) == .unauthorized(problem))
    }

    @Test func theWaitThatAServerAsksForReachesTheUser() {
        let errors = [429, 503].map { map(NetworkError(.status(HTTPResponse($0, headers: ["retry-after": "90"])))) }
        #expect(errors == [.rateLimited(retryAfter: .seconds(90)), .server(.maintenance(retryAfter: .seconds(90)))])
    }

    @Test func aServersReasonsLandOnTheirFields() {
        let problem = #"{"errors":[{"field":"full_name","detail":"Too plain."},7,{"field":"price"}]}"#
        #expect(
            map(status(422, problem))
                == .invalidInput([
                    FieldError("name", .refusedByServer("Too plain.")),
                    FieldError("price", .refusedByServer(nil)),
                ]))
    }

    @Test(arguments: ["<html>Traceback</html>", "[1]", #"{"errors":"x"}"#])
    func anErrorBodyOfAnyOtherShapeGivesTheStatusesOwnError(body: String) {
        #expect(map(status(422, body)) == .invalid("request", .refusedByServer(nil)))
    }

    @Test func bothLayersStepsAreNotedAsTheyHappen() throws {
        let trail = Trail()
        _ = Trail.$current.withValue(trail) { map(status(404), .read(item)) }
        #expect(
            trail.steps.map { "\($0.layer): \($0.made)" } == [
                "infrastructure: NetworkError.status(404) (Not Found)",
                #"data: AppError.notFound(.record("item", id: "7"))"#,
            ])
        let line = try Project.read("Sources/Data/Core/ErrorMapper.swift").components(separatedBy: "\n")[
            trail.steps[1].line - 1]
        #expect(line.contains("case (404, _)"))
    }
}
