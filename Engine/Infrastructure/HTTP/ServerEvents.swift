public import StrataInfrastructure

/// One server-sent event. Its data is dropped, because Strata uses an event only as a signal that something changed.
public struct ServerEvent: Equatable, Sendable {
    /// The event's `event` field, or "message" if it has none.
    public var name = "message"
    /// The last id that the stream sent, in this event or an earlier one. Nil if it has sent none.
    public var id: String?
}

extension HTTPClient {
    /// Opens a stream of server-sent events. The stream ends when the server closes it, after a failure, or when the
    /// caller stops reading it.
    public func events(_ request: HTTPRequest) -> AsyncStream<Result<ServerEvent, NetworkError>> {
        let (events, sender) = AsyncStream.makeStream(of: Result<ServerEvent, NetworkError>.self)
        let parser = Guarded(ServerEventParser())
        var request = request
        request.headers["Accept"] = "text/event-stream"
        request.timeout = .withoutProgress(.seconds(600))
        request.onBody = { bytes in
            for event in parser.update({ $0.take(bytes) }) { sender.yield(.success(event)) }
        }
        let reading = Task { [request] in
            do throws(NetworkError) { try await Call(request: request, read: { _ in }, stack: stack).fire() } catch {
                sender.yield(.failure(error))
            }
            sender.finish()
        }
        sender.onTermination = { _ in reading.cancel() }
        return events
    }
}

/// Parses the `text/event-stream` format of the HTML standard.
struct ServerEventParser {
    /// Enough bytes for an event's name or id. The rest of a longer line is dropped.
    private static let lineLimit = 1_024

    private var line: [UInt8] = []
    private var event = ServerEvent()
    private var hasData = false
    private var followsReturn = false
    private var isFirstLine = true

    /// Returns the events that these bytes complete.
    mutating func take(_ bytes: some Sequence<UInt8>) -> [ServerEvent] {
        var events: [ServerEvent] = []
        for byte in bytes {
            defer { followsReturn = byte == 0x0D }
            switch byte {
            case 0x0A where followsReturn: continue
            case 0x0A, 0x0D: if let event = endLine() { events.append(event) }
            default: if line.count < Self.lineLimit { line.append(byte) }
            }
        }
        return events
    }

    private mutating func endLine() -> ServerEvent? {
        defer { line = [] }
        if isFirstLine, line.starts(with: [0xEF, 0xBB, 0xBF]) { line.removeFirst(3) }
        isFirstLine = false
        guard !line.isEmpty else {
            let finished = hasData ? event : nil
            event = ServerEvent(id: event.id)
            hasData = false
            return finished
        }
        let name = line.prefix { $0 != UInt8(ascii: ":") }
        let rest = line.dropFirst(name.count + 1)
        let value = String(decoding: rest.dropFirst(rest.first == 0x20 ? 1 : 0), as: UTF8.self)
        switch String(decoding: name, as: UTF8.self) {
        case "event": event.name = value
        case "id": event.id = value
        case "data": hasData = true
        default: break
        }
        return nil
    }
}
