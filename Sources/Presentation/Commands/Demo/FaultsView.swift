import StrataPresentation
import StrataTerminal

/// Shows the demo server's active faults, as text or JSON.
struct FaultsView: View {
    let faults: [Fault]

    func lines(width: Int?) -> [Text] {
        guard !faults.isEmpty else { return ["No fault is set."] }
        return faults.map { fault in
            let value = fault.value.map { " " + (Int(exactly: $0).map(String.init) ?? String($0)) } ?? ""
            let extras = [fault.retryAfter.map { ", Retry-After \($0)" }, fault.seed.map { ", seed \($0)" }].compactMap
            { $0 }
            let duration = fault.times.map { "for the next \($0.counting("request"))" } ?? "until fault clear"
            return "Fault: " + Text(fault.kind + value, .yellow) + "\(extras.joined()), \(duration)."
        }
    }

    var json: JSON {
        let all: [JSON] = faults.map {
            [
                "kind": JSON($0.kind), "value": JSON($0.value), "times": JSON($0.times),
                "retry_after": JSON($0.retryAfter), "seed": JSON($0.seed),
            ]
        }
        return ["faults": JSON(all)]
    }
}
