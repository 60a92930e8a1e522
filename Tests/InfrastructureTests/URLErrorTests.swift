import Foundation
import Testing

@testable import StrataInfrastructure
@testable import StrataURLSession

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

@Test(arguments: [URLError.Code.dataNotAllowed, .internationalRoamingOff, .callIsActive, .notConnectedToInternet])
func aRequestThatTheDeviceRefusedToSendCannotHaveBeenSaved(code: URLError.Code) {
    #expect(!NetworkError(URLError(code)).mayHaveBeenSaved)
}
