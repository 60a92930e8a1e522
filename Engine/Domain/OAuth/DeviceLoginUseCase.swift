/// What the user needs to approve a sign-in in a browser, on any device.
public struct DeviceCode: Equatable, Sendable {
    /// Where they go, and what they enter there.
    public let address: String
    /// The code that the user enters at `address`.
    public let userCode: String
    /// An address with the code in it, if the server has one.
    public let completeAddress: String?
    /// What this app asks for the outcome with. It is never shown.
    public let secret: Password
    /// How long the code lasts from when it was given.
    public let lifetime: Duration
    /// How long to wait between two askings.
    public let interval: Duration

    /// A repository makes one from the server's answer.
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

/// How a sign-in in a browser stands.
public enum Approval: Equatable, Sendable {
    case pending
    /// It is pending, and the server is being asked too often.
    case slowDown
    case signedIn(Account)
}

/// The server's side of a sign-in in a browser. Any request may throw an outage.
public protocol DeviceLoginRepository: Sendable {
    /// - Returns: A new code.
    /// - Throws: `invalidInput` if the server does not know this app.
    func requestCode() async throws(AppError) -> DeviceCode
    /// - Returns: How it stands. An account is signed in from now on.
    /// - Throws: `unauthorized` if the user has declined or the code has expired.
    func approval(of code: DeviceCode) async throws(AppError) -> Approval
}

/// Signs the user in through a browser, by OAuth 2's device flow (RFC 8628).
public protocol DeviceLoginUseCase: Sendable {
    /// - Returns: What to show to the user.
    /// - Throws: `invalidInput` or an outage.
    func start() async throws(AppError) -> DeviceCode
    /// Waits until the user has decided.
    /// - Returns: The account, which is signed in from now on.
    /// - Throws: `unauthorized` if they decline or the code expires, or `cancelled`.
    func finish(_ code: DeviceCode) async throws(AppError) -> Account
}

/// Asks no more often than the server allows, and waits out an outage for as long as the code lasts.
public struct DefaultDeviceLoginUseCase: DeviceLoginUseCase {
    private let repository: any DeviceLoginRepository
    private let clock: any Clock<Duration>

    /// `clock` times the waits between askings.
    public init(repository: any DeviceLoginRepository, clock: any Clock<Duration> = ContinuousClock()) {
        self.repository = repository
        self.clock = clock
    }

    /// Makes one request, and does not wait out an outage.
    public func start() async throws(AppError) -> DeviceCode { try await repository.requestCode() }

    /// Waits 5 seconds longer after each `slowDown`. If the code runs out in an outage, it throws that outage.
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
