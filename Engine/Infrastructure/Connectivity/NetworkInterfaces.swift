import Foundation
import StrataInfrastructure

/// The machine's network interfaces, as Linux describes them under /sys.
public struct NetworkInterfaces: Sendable {
    /// The kinds of interface, in the order in which a system usually prefers them.
    public enum Kind: Comparable, Sendable {
        case wired, wifi, cellular, other
    }

    private let folder: String

    /// `folder` has a subfolder for each interface. Tests pass their own folder.
    public init(folder: String = "/sys/class/net") { self.folder = folder }

    /// The preferred interface that is up, or nil if none is. On a system that lists no interfaces, this is `other`.
    public var active: Kind? {
        let names = Files.names(in: folder)
        return names.isEmpty ? .other : names.filter { $0 != "lo" }.compactMap(kind).min()
    }

    private func kind(of name: String) -> Kind? {
        func lines(_ file: String) -> [Substring] {
            let contents = try? Files.readIfPresent("\(folder)/\(name)/\(file)")
            return String(decoding: contents ?? Data(), as: UTF8.self).split(separator: "\n")
        }
        // Tunnels and modems do not report whether they are up. Their state is "unknown".
        guard ["up", "unknown"].contains(lines("operstate").first) else { return nil }
        let events = lines("uevent")
        if events.contains("DEVTYPE=wlan") { return .wifi }
        if events.contains("DEVTYPE=wwan") { return .cellular }
        return lines("type").first == "1" && Files.exists("\(folder)/\(name)/device") ? .wired : .other
    }
}
