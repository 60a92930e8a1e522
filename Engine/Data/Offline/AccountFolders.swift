package import StrataData
import StrataInfrastructure

// Where each account's records and pictures are kept.
extension ServerFolders {
    var accounts: String { data + "/accounts" }
    var cache: String { "\(all.cache)/pictures/\(name)" }
    /// Writers share this lock, and whoever erases takes it alone. It stands outside what is erased.
    package var writersLock: String { "\(all.data)/locks/\(name)" }

    package func data(of accountID: String) -> String { accounts + "/" + Digest.name(for: accountID) }
    package func cache(of accountID: String) -> String { cache + "/" + Digest.name(for: accountID) }
}
