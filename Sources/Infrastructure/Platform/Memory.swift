import Foundation

public enum Memory {
    /// The most bytes that this process can hope to use.
    public static var limit: Int {
        let installed = sysconf(Int32(_SC_PHYS_PAGES)) * sysconf(Int32(_SC_PAGESIZE))
        return min(installed > 0 ? installed : .max, Platform.addressSpaceLimit ?? .max)
    }
}
