/// What the user needs to approve a sign-in in a browser, on any device.
public struct DeviceCode: Equatable, Sendable {
    /// The web address where the user enters `userCode`.
    public let address: String
    /// The code that the user enters at `address`.
    public let userCode: String
    /// An address with the code in it, if the server has one.
    public let completeAddress: String?
    /// The code that this app sends when it polls for the result. It is never shown to the user.
    public let secret: Password
    /// How long the code is valid, from the time when it was issued.
    public let lifetime: Duration
    /// How long to wait between two polling requests.
    public let interval: Duration

    /// A repository creates this value from the server's response.
    public init(
        address: String, userCode: String, completeAddress: String?, secret: Password, lifetime: Duration,
        interval: Duration
    ) {
        self.address = address
        self.userCode = userCode
        self.completeAddress = completeAddress
        self.secret = secret
        self.lifetime = lifetime
        self.interval = interval
    }
}

/// The state of a sign-in in a browser.
public enum Approval: Equatable, Sendable {
    case pending
    /// The sign-in is pending, and the app is polling too often.
    case slowDown
    case signedIn(Account)
}

/// The server's side of a sign-in in a browser. Any request may throw an outage error (see `AppError.isOutage`).
public protocol DeviceLoginRepository: Sendable {
    /// - Returns: A new code.
    /// - Throws: `invalidInput` if the server does not know this app.
    func requestCode() async throws(AppError) -> DeviceCode
    /// - Returns: The state of the sign-in. With `signedIn`, the account is signed in from now on.
    /// - Throws: `EngineError.signInDeclined` or `EngineError.codeExpired`.
    func approval(of code: DeviceCode) async throws(AppError) -> Approval
}

/// Signs the user in through a browser, by OAuth 2's device flow (RFC 8628).
public protocol DeviceLoginUseCase: Sendable {
    /// - Returns: What to show to the user.
    /// - Throws: `invalidInput` or an outage.
    func start() async throws(AppError) -> DeviceCode
    /// Waits until the user has approved or declined the sign-in.
    /// - Returns: The account, which is signed in from now on.
    /// - Throws: `EngineError.signInDeclined`, `EngineError.codeExpired` or `cancelled`.
    func finish(_ code: DeviceCode) async throws(AppError) -> Account
}

/// Polls no more often than the server allows. During an outage, keeps polling until the code expires.
public struct DefaultDeviceLoginUseCase: DeviceLoginUseCase {
    private let repository: any DeviceLoginRepository
    private let clock: any Clock<Duration>

    /// `clock` measures the waits between polling requests.
    public init(repository: any DeviceLoginRepository, clock: any Clock<Duration> = ContinuousClock()) {
        self.repository = repository
        self.clock = clock
    }

    /// Makes one request, and does not retry during an outage.
    public func start() async throws(AppError) -> DeviceCode { try await repository.requestCode() }

    /// Waits 5 seconds longer after each `slowDown`. If the code expires during an outage, throws the outage error.
    public func finish(_ code: DeviceCode) async throws(AppError) -> Account {
        var interval = code.interval
        var timeLeft = code.lifetime
        var outage: AppError?
        while timeLeft > .zero {
            do { try await clock.sleep(for: interval) } catch { throw .cancelled }
            timeLeft -= interval
            do throws(AppError) {
                switch try await repository.approval(of: code) {
                case .pending: break
                case .slowDown: interval += .seconds(5)
                case .signedIn(let account): return account
                }
                outage = nil
            } catch {
                guard error.isOutage else { throw error }
                outage = error
                interval = max(min(interval * 2, .seconds(60)), interval, error.retryAfter ?? .zero)
            }
        }
        throw outage ?? .engine(.codeExpired)
    }
}
