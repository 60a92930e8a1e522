/// Everything that a front end can do with one server, as the account that was signed in when this was made.
public struct UseCases: Sendable {
    public let server: ServerProfile
    /// Where the server is now. For the built-in one it changes with each run.
    public let address: String
    public let accountID: String?
    public let capabilities: Capabilities
    public let marks: ExportMarks
    public let login: any LoginUseCase
    public let account: any AccountUseCase
    public let users: any UserUseCase
    public let browse: any BrowseItemsUseCase
    public let edit: any EditItemsUseCase
    public let pictures: any PictureUseCase
    public let sync: any SyncUseCase
    public let outbox: any OutboxUseCase
    public let watch: any WatchUseCase
    public let importing: any ImportUseCase
    public let exporting: any ExportUseCase
    public let status: any StatusUseCase
    public let faults: any FaultRepository

    /// The repositories that Data provides for one server and account.
    public struct Repositories {
        let auth: any AuthRepository
        let users: any UserRepository
        let pictures: any PictureRepository
        let files: any CatalogueFiles
        let storage: any AccountStorage
        let health: any HealthRepository
        let monitor: any ConnectivityMonitor
        let faults: any FaultRepository

        public init(
            auth: any AuthRepository, users: any UserRepository, pictures: any PictureRepository,
            files: any CatalogueFiles, storage: any AccountStorage, health: any HealthRepository,
            monitor: any ConnectivityMonitor, faults: any FaultRepository
        ) {
            self.auth = auth
            self.users = users
            self.pictures = pictures
            self.files = files
            self.storage = storage
            self.health = health
            self.monitor = monitor
            self.faults = faults
        }
    }

    public init(
        server: ServerProfile, address: String, accountID: String?, marks: ExportMarks, catalogue: Catalogue,
        repositories data: Repositories
    ) {
        self.server = server
        self.address = address
        self.accountID = accountID
        self.marks = marks
        capabilities = catalogue.capabilities
        login = ValidatingLogin(auth: data.auth, capabilities: capabilities)
        account = GuardedAccount(auth: data.auth, storage: data.storage)
        users = ValidatingUsers(users: data.users, auth: data.auth)
        browse = StoredThenFreshItems(catalogue: catalogue)
        edit = OutboxedItemEdits(catalogue: catalogue)
        pictures = CheckedPictures(pictures: data.pictures, catalogue: catalogue)
        sync = SendThenRefresh(catalogue: catalogue)
        outbox = SettlingOutbox(catalogue: catalogue)
        watch = FeedWatcher(catalogue: catalogue)
        importing = OutboxedImport(catalogue: catalogue, files: data.files, origin: marks.origin)
        exporting = StoredCopyExport(catalogue: catalogue, files: data.files, marks: marks)
        status = GatheredStatus(auth: data.auth, catalogue: catalogue, monitor: data.monitor, health: data.health)
        faults = data.faults
    }
}

/// What a front end needs from the composition root.
@MainActor
public protocol UseCaseProvider: AnyObject {
    var servers: any ServersUseCase { get }
    var failures: any FailureLog { get }
    /// Ask again after a login or logout: use cases are bound to the account that was signed in.
    func useCases(for server: ServerProfile) throws(AppError) -> UseCases
}
