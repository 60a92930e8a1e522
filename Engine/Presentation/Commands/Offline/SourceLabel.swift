package import StrataDomain
import StrataPresentation

extension Source {
    /// A notice with the age of an answer from the stored copy, and whether that copy is complete. Nil for an answer
    /// from the server.
    package var label: String? {
        guard case .storedCopy(let asOf, let isComplete) = self else { return nil }
        guard let asOf else { return "Nothing has been stored on this machine yet; sync brings everything." }
        return "From the stored copy of \(asOf.age)." + (isComplete ? "" : " It is not complete; sync brings the rest.")
    }
}
