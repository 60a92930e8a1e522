public import EngineDomain

/// A number with its country code, however it was spaced.
public struct PhoneNumber: CustomFieldType {
    public let text: String

    public init(typed text: String) throws(ValidationError) {
        self.text = text.filter { !" -()".contains($0) }
        let digits = self.text.dropFirst()
        guard self.text.hasPrefix("+"), (7...15).contains(digits.count), digits.allSatisfy({ ("0"..."9").contains($0) })
        else { throw .breaksRule("Write it with its country code, as in +44 20 7946 0000.") }
    }
}
