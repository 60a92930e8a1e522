public import Domain
public import EngineDomain
public import Fakes
import Synchronization

/// Gives one code, and then its prepared answers in turn. It can stand in for the repository or for the use case.
public final class FakeDeviceLogin: DeviceLoginRepository, DeviceLoginUseCase {
    public static let code = DeviceCode(
        address: "https://example.com/device", userCode: "WDJB-MJHT", completeAddress: nil, secret: Password("secret"),
        lifetime: .seconds(60), interval: .seconds(5))

    public let behaviour = Behaviour()
    private let answers: Mutex<[Result<Approval, AppError>]>

    /// After the last answer, it is pending for ever.
    public init(answering answers: [Result<Approval, AppError>] = []) { self.answers = Mutex(answers) }

    public func requestCode() -> DeviceCode { Self.code }
    public func start() -> DeviceCode { Self.code }

    public func approval(of code: DeviceCode) throws(AppError) -> Approval {
        try answers.withLock { $0.isEmpty ? .success(.pending) : $0.removeFirst() }.get()
    }

    public func finish(_ code: DeviceCode) async throws(AppError) -> Account {
        try await behaviour.perform("finish")
        return .sample
    }
}
