public import StrataDomain

/// An action that the user can take after an error. The shell suggests a command for it, and a graphical app would show
/// a button.
public enum Recovery: Equatable, Sendable {
    /// `after` is how long the server asked the app to wait.
    case retry(after: Duration?)
    case allowMoreTime
    case signIn
    case correctInput
    /// The id or name was not found, so the user should look up the correct one.
    case lookUp
    /// Another user changed the data first. The user should review the latest data before writing again.
    case reviewLatest
    /// Another user has deleted the record, so repeating the write cannot succeed.
    case addAgain
    case removeReferences
    /// The write may have been saved, and the app will not find out. The user should check before repeating it.
    case checkBeforeRepeating

    case checkConnection, checkAddress, checkServer
    case trustAuthority, checkPinnedKey, useEncryption
    case askAdministrator

    case freeSpace, checkFile, moveFileAside, unlockKeyring, upgrade
    case showDetails

    case goOnline
    /// A recovery that is defined by a module that builds on this app.
    case addOn(OtherReason)
}
