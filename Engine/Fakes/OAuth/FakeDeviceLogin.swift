public import EngineDomain
public import StrataDomain
public import StrataFakes
import Synchronization

/// Returns one fixed code, and then the prepared answers in order. It can replace either the repository or the use
/// case.
public final class FakeDeviceLogin: DeviceLoginRepository, DeviceLoginUseCase {
    /// The fixed code. It expires after a minute, and its polling interval is five seconds.
    public static let code = DeviceCode(
        address: "https://example.com/device", userCode: "WDJB-MJHT", completeAddress: nil, secret: Password("secret"),
        lifetime: .seconds(60), interval: .seconds(5))

    /// Pauses or fails calls of `finish`. Other calls are not affected.
    public let behaviour = Behaviour()
    private let answers: Mutex<[Result<Approval, AppError>]>

    /// After the last answer, `approval(of:)` always returns `pending`.
    public init(answering answers: [Result<Approval, AppError>] = []) { self.answers = Mutex(answers) }

    /// Returns `code` at once. This is the repository's method.
    public func requestCode() -> DeviceCode { Self.code }
    /// Returns `code` at once. This is the use case's method.
    public func start() -> DeviceCode { Self.code }

    /// Returns or throws the next prepared answer, whatever the code.
    public func approval(of code: DeviceCode) throws(AppError) -> Approval {
        try answers.withLock { $0.isEmpty ? .success(.pending) : $0.removeFirst() }.get()
    }

    /// Returns the sample account, without using the prepared answers.
    public func finish(_ code: DeviceCode) async throws(AppError) -> Account {
        try await behaviour.perform("finish")
        return .sample
    }
}
