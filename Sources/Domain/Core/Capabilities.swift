/// Something that one backend can do and another cannot.
public enum Feature: CaseIterable, Sendable {
    /// The sign-in name is an email address.
    case emailSignIn
    case registration, passwordChange, publicProfiles, bio
    /// The server's filters, sorting, search and page sizes can be trusted. Without this, the stored copy answers.
    case queries
    /// A feed of changes and a socket that announces them. Without this, the whole list is walked.
    case feed
    /// A write that is sent twice with one key is applied once.
    case idempotencyKeys
    /// Every change to an item raises its version. A time of last change does not promise that.
    case versions
    case faults
    /// Import and export, which need libcsv.
    case files
}

/// What a backend can do, as a value, so that no rule has to ask which backend it is.
public struct Capabilities: Equatable, Sendable {
    public static let all = Capabilities(Set(Feature.allCases))
    private let features: Set<Feature>

    public init(_ features: Set<Feature>) { self.features = features }

    public func has(_ feature: Feature) -> Bool { features.contains(feature) }

    public func require(_ feature: Feature, file: String = #fileID, line: Int = #line) throws(AppError) {
        guard has(feature) else { throw AppError.unsupported(feature).noted(file: file, line: line) }
    }
}
