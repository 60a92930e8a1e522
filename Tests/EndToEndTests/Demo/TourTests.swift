import Foundation
import Testing

@testable import StrataTestSupport

struct TourTests {
    @Test func eachStepFitsAScreenOf80By24() async throws {
        let machine = Machine()
        let screen = try await Screen(machine, arguments: "tour --yes", columns: 80)
        try await screen.wait(for: "That is the tour.")
        let lines = try await screen.tmux("capture-pane", "-p", "-S", "-").components(separatedBy: "\n")
        let starts = lines.indices.filter { lines[$0].firstMatch(of: /^\d+ of \d+: |^That is the tour/) != nil }
        #expect(starts.count > 7)
        for (start, next) in zip(starts, starts.dropFirst()) {
            // The count includes the empty line after the step. The question that follows takes one more line.
            #expect(next - start + 1 <= 24, "\(lines[start..<next].joined(separator: "\n"))")
        }
    }
}
