import Foundation

#if os(Linux)
    import StrataCMalloc
#endif

/// How much memory this process may use, and has used.
public enum Memory {
    /// The most bytes that this process can use: the installed memory, or the address space limit if that is lower.
    public static var limit: Int {
        let installed = sysconf(Int32(_SC_PHYS_PAGES)) * sysconf(Int32(_SC_PAGESIZE))
        return min(installed > 0 ? installed : .max, addressSpaceLimit ?? .max)
    }

    /// glibc reserves 64 MB of address space for each busy thread. Under `ulimit -v`, that alone can use up the limit.
    /// Call this before any threads are started.
    public static func fitAllocatorToLimit() {
        #if os(Linux)
            if addressSpaceLimit != nil { mallopt(M_ARENA_MAX, 2) }
        #endif
    }

    /// The peak resident memory of this process so far, in bytes.
    static var peak: Int {
        var usage = rusage()
        #if os(Linux)
            getrusage(RUSAGE_SELF.rawValue, &usage)
            return usage.ru_maxrss << 10
        #else
            getrusage(RUSAGE_SELF, &usage)
            return usage.ru_maxrss
        #endif
    }

    /// The limit that `ulimit -v` sets. Only Linux enforces it.
    private static var addressSpaceLimit: Int? {
        #if os(Linux)
            var limit = rlimit()
            return getrlimit(__rlimit_resource_t(RLIMIT_AS.rawValue), &limit) == 0 ? Int(exactly: limit.rlim_cur) : nil
        #else
            return nil
        #endif
    }
}
