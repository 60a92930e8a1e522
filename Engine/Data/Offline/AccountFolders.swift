package import StrataData
import StrataInfrastructure

// Where each account's records and pictures are kept.
extension ServerFolders {
    var accounts: String { data + "/accounts" }
    var cache: String { "\(all.cache)/pictures/\(name)" }
    /// Writers take this lock as a shared lock, and erasing takes it exclusively. The lock file is outside the erased
    /// folders.
    package var writersLock: String { "\(all.data)/locks/\(name)" }

    package func data(of accountID: String) -> String { accounts + "/" + Digest.name(for: accountID) }
    package func cache(of accountID: String) -> String { cache + "/" + Digest.name(for: accountID) }
}
