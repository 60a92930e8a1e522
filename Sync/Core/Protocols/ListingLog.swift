/// Remembers how far each listing has got, so that an interrupted listing can resume. A *listing* fetches every page
/// of a collection's list.
package protocol ListingLog: Sendable {
    /// - Returns: The cursor of the next page, and the ids on the earlier pages. Nil if no listing was interrupted.
    func unfinishedListing(of collection: CollectionName) throws -> (cursor: String, ids: Set<String>)?
    /// Call this in the transaction that stores the page.
    func addPage(_ ids: [String], next cursor: String, to collection: CollectionName) throws
    func forgetPages(of collection: CollectionName) throws

    /// - Returns: The last time at which the copy was known to have no deleted records. Nil if a listing is needed.
    func lastListing(of collection: CollectionName) throws -> Timestamp?
    func setLastListing(_ time: Timestamp?, of collection: CollectionName) throws
}
