import Foundation

/// What the tests need that differs between Linux and macOS.
enum TestPlatform {
    #if os(Linux)
        static let isLinux = true
        static let streamSocket = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
        /// Glibc declares POSIX_SPAWN_SETSID only under a feature macro.
        static let spawnInNewSession: Int32 = 0x80
        static var spawnOptions: (posix_spawn_file_actions_t, posix_spawnattr_t) { (.init(), .init()) }
    #else
        static let isLinux = false
        static let streamSocket = SOCK_STREAM
        static let spawnInNewSession = POSIX_SPAWN_SETSID | POSIX_SPAWN_CLOEXEC_DEFAULT
        static var spawnOptions: (posix_spawn_file_actions_t?, posix_spawnattr_t?) { (nil, nil) }
    #endif
}
