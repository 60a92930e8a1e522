/// Makes one attempt to send each of some entries: in one batch if the server allows that, and otherwise one by one.
struct BatchSender: Sendable {
    private let sender: Sender
    /// How many single requests may run concurrently.
    private let width: Int
    /// The most entries in one batch. If it is less than 2, every entry is sent by itself.
    private(set) var batchLimit: Int
    /// The entries of a batch that has failed. They are sent one by one, so that a bad entry does not block the others.
    private(set) var toSendSingly: Set<Int> = []
    private var failedBatchesInARow = 0
    private var deleteGuard: DeleteGuard

    init(_ sender: Sender, width: Int = 1, usesBatches: Bool = false) {
        self.sender = sender
        self.width = width
        deleteGuard = DeleteGuard(store: sender.store, puller: sender.puller)
        batchLimit = usesBatches ? sender.batches?.largestBatch ?? 1 : 1
    }

    /// - Returns: One attempt for each entry. It is nil for an entry that was not tried, because an earlier entry failed
    ///   or `Sender.turnLength` has passed.
    mutating func attempt(_ entries: [OutboxEntry], fresh: Set<CollectionName>) async -> [Attempt?] {
        await deleteGuard.prepare(for: entries, fresh: fresh)
        if let batches = sender.batches, entries.count > 1, batchLimit > 1,
            !entries.contains(where: { toSendSingly.contains($0.number) })
        {
            return await attempt(entries, in: batches, fresh: fresh)
        }
        let attempts = await each(entries, width: width, until: .now + Sender.turnLength) { [self] fetcher, entry, _ in
            if let ending = await check(entry, fresh: fresh) { return ending }
            let reply = await Result(of: { try await fetcher.server.send(entry.write, key: entry.key) })
            return await ReplyClassifier(fetcher: fetcher).classify(reply, to: entry, isFromAPI: false)
        }
        for (entry, attempt) in zip(entries, attempts) where attempt != nil { toSendSingly.remove(entry.number) }
        return attempts
    }

    private mutating func attempt(_ entries: [OutboxEntry], in batches: any BatchServer, fresh: Set<CollectionName>)
        async -> [Attempt?]
    {
        let needsRequests = entries.contains { !$0.write.isCreate && !fresh.contains($0.collection) }
        var attempts = await each(entries, width: needsRequests ? width : 1) { [self] _, entry, _ in
            await check(entry, fresh: fresh)
        }
        guard !attempts.contains(where: { $0?.isFailure == true }) else { return attempts }
        // Every entry has been checked, so nil now means that it may be sent. Entries that do not fit stay untried.
        let places = attempts.indices.filter { attempts[$0] == nil }.prefix(batchLimit)
        let batch = places.map { entries[$0] }
        guard !batch.isEmpty else { return attempts }
        for (place, attempt) in zip(places, await send(batch, to: batches)) { attempts[place] = attempt }
        return attempts
    }

    /// - Returns: How the attempt ends without the write being sent. Nil if the write may be sent.
    private func check(_ entry: OutboxEntry, fresh: Set<CollectionName>) async -> Attempt? {
        if let ending = await WriteCheck(store: sender.store, puller: sender.puller, fresh: fresh).check(entry) {
            return ending
        }
        return await deleteGuard.check(entry)
    }

    private mutating func send(_ batch: [OutboxEntry], to batches: any BatchServer) async -> [Attempt?] {
        let outcome: BatchOutcome<SyncError>
        do { outcome = try await batches.save(batch) } catch {
            toSendSingly.formUnion(batch.map(\.number))
            failedBatchesInARow += 1
            if failedBatchesInARow == 3 { batchLimit = 1 }
            return batch.map { Attempt(failure: SyncError(error), of: $0) }
        }
        failedBatchesInARow = 0
        switch outcome {
        case .answered(let replies):
            // If the token expired during the batch, the rest counts as untried. The next request gets a new token.
            let isExpired = replies.map { $0 == .failure(.tokenRefused) }
            if !isExpired.contains(false) { toSendSingly.formUnion(batch.map(\.number)) }
            return zip(await classify(replies, to: batch), isExpired).map { $1 ? nil : $0 }
        case .refused: toSendSingly.formUnion(batch.map(\.number))
        case .tooLarge: batchLimit = batch.count / 2
        case .noRoute: batchLimit = 1
        }
        return batch.map { _ in nil }
    }

    private func classify(_ replies: [Result<AnyRecord?, SyncError>], to batch: [OutboxEntry]) async -> [Attempt?] {
        let hasRefusals = replies.contains { if case .failure(let error) = $0 { error.isRefusal } else { false } }
        // Every entry has been sent, so every reply must be classified, even after a failure.
        return await each(batch, width: hasRefusals ? width : 1, stopsAtFailure: false) { fetcher, entry, index in
            await ReplyClassifier(fetcher: fetcher).classify(replies[index], to: entry, isFromAPI: true)
        }
    }

    /// Runs `work` on `width` entries at a time. It starts no more work after a failure, or after the deadline.
    private func each(
        _ entries: [OutboxEntry], width: Int, until deadline: ContinuousClock.Instant? = nil,
        stopsAtFailure: Bool = true,
        _ work: @escaping @Sendable (RecordFetcher, OutboxEntry, Int) async -> Attempt?
    ) async -> [Attempt?] {
        var attempts = [Attempt?](repeating: nil, count: entries.count)
        var mayContinue = true
        func keep(_ attempt: Attempt?, at index: Int) {
            attempts[index] = attempt
            if stopsAtFailure && attempt?.isFailure == true || deadline.map({ .now >= $0 }) == true {
                mayContinue = false
            }
        }
        @Sendable func run(_ index: Int) async -> Attempt? {
            do {
                return await work(try sender.puller.fetcher(for: entries[index].collection), entries[index], index)
            } catch {
                return .notSent(SyncError(error))
            }
        }
        guard width > 1 else {
            for index in entries.indices where mayContinue { keep(await run(index), at: index) }
            return attempts
        }
        await withTaskGroup(of: (Int, Attempt?).self) { group in
            var unstarted = entries.indices.makeIterator()
            for _ in 1...width { if let index = unstarted.next() { group.addTask { (index, await run(index)) } } }
            while let (index, attempt) = await group.next() {
                keep(attempt, at: index)
                if mayContinue, let index = unstarted.next() { group.addTask { (index, await run(index)) } }
            }
        }
        return attempts
    }
}
