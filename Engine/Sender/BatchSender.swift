import EngineDomain
import StrataDomain

/// Makes one attempt at each of some entries: in a batch where the server takes that, and otherwise a few at a time.
struct BatchSender: Sendable {
    private let engine: SyncEngine
    private let width: Int
    /// Under two, everything goes singly.
    private(set) var batchLimit: Int
    /// The entries of a batch that failed. They go singly, so that a bad one holds up no other.
    private(set) var toSendSingly: Set<Int> = []
    private var failedBatchesInARow = 0
    private var deleteGuard: DeleteGuard

    init(_ engine: SyncEngine, width: Int = 1, usesBatches: Bool = false) {
        self.engine = engine
        self.width = width
        deleteGuard = DeleteGuard(engine)
        batchLimit = usesBatches ? engine.batches?.largestBatch ?? 1 : 1
    }

    /// The attempt is nil for an entry that was not tried, after a failure or at the end of the turn.
    mutating func attempt(_ entries: [OutboxEntry], fresh: Set<CollectionName>) async -> [Attempt?] {
        await deleteGuard.prepare(for: entries, fresh: fresh)
        if let batches = engine.batches, entries.count > 1, batchLimit > 1,
            !entries.contains(where: { toSendSingly.contains($0.number) })
        {
            return await attempt(entries, in: batches, fresh: fresh)
        }
        let attempts = await each(entries, width: width, until: .now + OutboxSender.turnLength) {
            [self] collection, entry, _ in
            if let ending = await check(entry, fresh: fresh) { return ending }
            let answer = await capture { () async throws(AppError) in
                try await collection.server.send(entry.write, key: entry.key).record
            }
            return await collection.classify(answer, to: entry, isFromAPI: false)
        }
        for (entry, attempt) in zip(entries, attempts) where attempt != nil { toSendSingly.remove(entry.number) }
        return attempts
    }

    private mutating func attempt(_ entries: [OutboxEntry], in batches: any BatchServer, fresh: Set<CollectionName>)
        async
        -> [Attempt?]
    {
        let needsRequests = entries.contains { !$0.write.isCreate && !fresh.contains($0.collection) }
        var attempts = await each(entries, width: needsRequests ? width : 1) { [self] _, entry, _ in
            await check(entry, fresh: fresh)
        }
        // With no failure, every entry was looked at, so nil means that it may go. Any that do not fit stay untried.
        guard !attempts.contains(where: { $0?.isFailure == true }) else { return attempts }
        let places = attempts.indices.filter { attempts[$0] == nil }.prefix(batchLimit)
        let batch = places.map { entries[$0] }
        guard !batch.isEmpty else { return attempts }
        for (place, attempt) in zip(places, await send(batch, to: batches)) { attempts[place] = attempt }
        return attempts
    }

    /// How an attempt ends without the write being sent. Nil if it may go.
    private func check(_ entry: OutboxEntry, fresh: Set<CollectionName>) async -> Attempt? {
        if let ending = await engine.checkBeforeSending(entry, fresh: fresh) { return ending }
        return await deleteGuard.check(entry)
    }

    private mutating func send(_ batch: [OutboxEntry], to batches: any BatchServer) async -> [Attempt?] {
        let outcome: BatchOutcome
        do { outcome = try await batches.save(batch) } catch {
            toSendSingly.formUnion(batch.map(\.number))
            failedBatchesInARow += 1
            if failedBatchesInARow == 3 { batchLimit = 1 }
            return batch.map { Attempt(failure: error, of: $0) }
        }
        failedBatchesInARow = 0
        switch outcome {
        case .answered(let answers):
            // If the token expired in the middle, the rest counts as untried, and the next request refreshes the token.
            let isExpired = answers.map { $0 == .failure(.unauthorized(.refused)) }
            if !isExpired.contains(false) { toSendSingly.formUnion(batch.map(\.number)) }
            return zip(await classify(answers, to: batch), isExpired).map { $1 ? nil : $0 }
        case .refused: toSendSingly.formUnion(batch.map(\.number))
        case .tooLarge: batchLimit = batch.count / 2
        case .noRoute: batchLimit = 1
        }
        return batch.map { _ in nil }
    }

    private func classify(_ answers: [Result<AnyRecord?, AppError>], to batch: [OutboxEntry]) async -> [Attempt?] {
        let hasRefusals = answers.contains { if case .failure(let error) = $0 { error.isRefusal } else { false } }
        // Every entry has been sent, so none is left out after a failure.
        return await each(batch, width: hasRefusals ? width : 1, stopsAtFailure: false) { collection, entry, index in
            await collection.classify(answers[index], to: entry, isFromAPI: true)
        }
    }

    /// Runs `work` on `width` entries at a time, and starts no more after a failure or the deadline.
    private func each(
        _ entries: [OutboxEntry], width: Int, until deadline: ContinuousClock.Instant? = nil,
        stopsAtFailure: Bool = true,
        _ work: @escaping @Sendable (SyncedCollection, OutboxEntry, Int) async -> Attempt?
    ) async -> [Attempt?] {
        var attempts = [Attempt?](repeating: nil, count: entries.count)
        var mayGoOn = true
        func note(_ attempt: Attempt?, at index: Int) {
            attempts[index] = attempt
            if stopsAtFailure && attempt?.isFailure == true || deadline.map({ .now >= $0 }) == true { mayGoOn = false }
        }
        @Sendable func run(_ index: Int) async -> Attempt? {
            do {
                return await work(try engine.collection(entries[index].collection.plural), entries[index], index)
            } catch {
                return .notSent(error)
            }
        }
        guard width > 1 else {
            for index in entries.indices where mayGoOn { note(await run(index), at: index) }
            return attempts
        }
        await withTaskGroup(of: (Int, Attempt?).self) { group in
            var unstarted = entries.indices.makeIterator()
            for _ in 1...width { if let index = unstarted.next() { group.addTask { (index, await run(index)) } } }
            while let (index, attempt) = await group.next() {
                note(attempt, at: index)
                if mayGoOn, let index = unstarted.next() { group.addTask { (index, await run(index)) } }
            }
        }
        return attempts
    }
}
