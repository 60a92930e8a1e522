import Foundation
package import StrataDomain
package import StrataInfrastructure

// Interprets the settings of a server profile:
// - `ca` is the path of a file with certificate authorities (CAs) to trust.
// - `pin` is a certificate pin: the digest of the only public key to accept.
// - `allow_http` allows unencrypted HTTP.

extension ServerProfile {
    /// - Throws: `invalidInput`.
    package func configuration(at url: String, userAgent: String) throws(AppError) -> ServerConfiguration {
        try validate { $0.add(settingsErrors) }
        guard var configuration = ServerConfiguration(url: url) else { throw .invalid("url", .notAURL) }
        configuration.headers = ["Accept": "application/json", "User-Agent": userAgent]
        configuration.trust = Trust(
            authorityFile: settings["ca"], pin: pinnedDigest, allowsHTTP: settings["allow_http"] != nil)
        return configuration
    }

    package var settingsErrors: [FieldError] {
        Validation { form in
            form.require(hasUsableURL, "url", else: .notAURL)
            form.require(settings["pin"] == nil || pinnedDigest != nil, "pin", else: .notADigest)

        }.errors
    }

    /// The SHA-256 digest of the pinned public key, which may be written in hex or, as curl does, in base64.
    var pinnedDigest: [UInt8]? {
        guard let pin = settings["pin"] else { return nil }
        let hex = pin.filter { $0 != ":" }
        let digits = hex.compactMap(\.hexDigitValue)
        if hex.count == 64, digits.count == 64 {
            return stride(from: 0, to: 64, by: 2).map { UInt8(digits[$0] * 16 + digits[$0 + 1]) }
        }
        let bytes = Data(base64Encoded: String(pin.trimmingPrefix("sha256//")))
        return bytes?.count == 32 ? bytes.map(Array.init) : nil
    }
}
