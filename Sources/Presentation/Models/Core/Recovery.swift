public import StrataDomain

/// What the user can do about a failure. The shell words it as a command; an app would make it a button.
public enum Recovery: Equatable, Sendable {
    /// `after` is how long the server asked to be left alone.
    case retry(after: Duration?)
    case allowMoreTime
    case signIn
    case correctInput
    /// What was named is not there, so the user looks for the right one.
    case lookUp
    /// Someone else got there first. The user looks at the latest state before they write again.
    case reviewLatest
    /// Someone has deleted the record, so repeating the write cannot succeed.
    case addAgain
    case removeReferences
    /// The write may have been saved, and nothing here will find out.
    case checkBeforeRepeating

    case checkConnection, checkAddress, checkServer
    case trustAuthority, checkPinnedKey, useEncryption
    case askAdministrator

    case freeSpace, checkFile, moveFileAside, unlockKeyring, upgrade
    case showDetails

    case goOnline
    /// A recovery of a module that builds on this app.
    case addOn(OtherReason)
}
