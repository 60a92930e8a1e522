import Foundation

/// Converts bytes to UTF-8 with the C library's iconv, which accepts the usual names of encodings.
public enum TextEncoding {
    /// Why bytes could not be converted. Lines count from 1.
    public enum Failure: Error, Equatable {
        case unknownEncoding
        case badBytes(line: Int)
    }

    /// `name` is an iconv encoding name, such as "windows-1252". A name with a suffix such as //IGNORE counts as
    /// unknown.
    public static func utf8(from bytes: [UInt8], encodedAs name: String) throws(Failure) -> [UInt8] {
        // A suffix such as //IGNORE would drop bytes silently.
        let converter = name.isEmpty || name.utf8.contains(UInt8(ascii: "/")) ? nil : iconv_open("UTF-8", name)
        guard let converter, Int(bitPattern: converter) != -1 else { throw .unknownEncoding }
        defer { iconv_close(converter) }

        var text: [UInt8] = []
        text.reserveCapacity(bytes.count)
        let buffer = UnsafeMutableRawBufferPointer.allocate(byteCount: 1 << 16, alignment: 1)
        defer { buffer.deallocate() }
        let fits = bytes.withUnsafeBytes { bytes in
            var input = UnsafeMutablePointer(mutating: bytes.baseAddress?.assumingMemoryBound(to: CChar.self))
            var unread = bytes.count
            while true {
                var output = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
                var room = buffer.count
                // A converter may buffer a letter, in case a combining accent follows. A last call without input
                // flushes it.
                let isLast = unread == 0
                let result =
                    isLast
                    ? iconv(converter, nil, nil, &output, &room) : iconv(converter, &input, &unread, &output, &room)
                let isStuck = result == -1 && errno != E2BIG
                text.append(contentsOf: buffer.dropLast(room))
                if isStuck || isLast { return !isStuck }
            }
        }
        guard fits else { throw .badBytes(line: text.count { $0 == 0x0A } + 1) }
        return text
    }
}
