public import EngineDomain
public import StrataDomain
public import StrataFakes
import Synchronization

/// Gives one code, and then its prepared answers in turn. It can stand in for the repository or for the use case.
public final class FakeDeviceLogin: DeviceLoginRepository, DeviceLoginUseCase {
    /// The one code. It lasts a minute, and is to be asked about every five seconds.
    public static let code = DeviceCode(
        address: "https://example.com/device", userCode: "WDJB-MJHT", completeAddress: nil, secret: Password("secret"),
        lifetime: .seconds(60), interval: .seconds(5))

    /// Holds or fails `finish`, and no other call.
    public let behaviour = Behaviour()
    private let answers: Mutex<[Result<Approval, AppError>]>

    /// After the last answer, it is pending for ever.
    public init(answering answers: [Result<Approval, AppError>] = []) { self.answers = Mutex(answers) }

    /// Gives `code` at once, as the repository.
    public func requestCode() -> DeviceCode { Self.code }
    /// Gives `code` at once, as the use case.
    public func start() -> DeviceCode { Self.code }

    /// Returns or throws the next prepared answer, whatever the code.
    public func approval(of code: DeviceCode) throws(AppError) -> Approval {
        try answers.withLock { $0.isEmpty ? .success(.pending) : $0.removeFirst() }.get()
    }

    /// Gives the sample account. It uses none of the prepared answers.
    public func finish(_ code: DeviceCode) async throws(AppError) -> Account {
        try await behaviour.perform("finish")
        return .sample
    }
}
