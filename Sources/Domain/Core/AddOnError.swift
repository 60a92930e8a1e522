/// An error of a module that builds on this app. That module's Presentation layer provides the message.
public protocol AddOnError: Error, Equatable {
    /// Whether the server is unreachable for now, so that waiting may help.
    var isOutage: Bool { get }
    /// The error as it is written in code, without any values that the user entered.
    var summary: String { get }
    /// The failure that led to this one, if there is one.
    var cause: AppError? { get }
}

/// Lets `AppError` hold any `AddOnError` and stay `Equatable`.
public struct AnyAddOnError: Equatable, Sendable {
    public let base: any AddOnError

    public init(_ base: some AddOnError) { self.base = base }

    public static func == (left: Self, right: Self) -> Bool {
        func isEqual<Base: AddOnError>(_ base: Base) -> Bool { base == right.base as? Base }
        return isEqual(left.base)
    }
}
