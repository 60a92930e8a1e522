extension String {
    /// Escapes all but RFC 3986's unreserved characters. `URLComponents` leaves `+` bare, which servers read as a space.
    package var percentEncoded: String {
        var escaped = ""
        for byte in utf8 {
            switch Unicode.Scalar(byte) {
            case "a"..."z", "A"..."Z", "0"..."9", "-", ".", "_", "~":
                escaped.unicodeScalars.append(Unicode.Scalar(byte))
            default: escaped += (byte < 16 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
            }
        }
        return escaped
    }
}
