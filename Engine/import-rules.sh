# shellcheck shell=sh disable=SC2034,SC2154
# What each of the engine's targets may import. Plugins/LayerCheck/check-imports.sh reads this, and shares its variables.
engine_data="$data StrataWebSocket EngineDomain EngineInfrastructure EngineEndpoints EngineData EngineSync StrataSyncSQLite"
engine_shell="$shell EngineDomain EnginePresentation EngineCommands"

case $target in
# The sync library imports neither the app nor the engine.
StrataSyncCore) allowed="StrataValues" ;;
StrataSyncSQLite) allowed="StrataSyncCore StrataStorage Synchronization" ;;
StrataSync) allowed="StrataSyncCore StrataSyncSQLite StrataStorage Synchronization" ;;
GiteaTests) allowed="Testing StrataTestSupport" ;;
SyncAPITests) allowed="Testing StrataTestSupport StrataSync" ;;
StrataSyncTesting) allowed="StrataSyncCore" ;;
SyncCoreTests) allowed="Testing StrataTestSupport StrataSyncCore StrataSyncSQLite StrataSyncTesting" ;;

EngineText) allowed="StrataValues" ;;
EngineDomain) allowed="EngineText StrataSyncCore StrataDomain Synchronization" ;;
EngineInfrastructure) allowed="StrataInfrastructure StrataWebSocket StrataCCurl StrataCWslay StrataCCSV StrataCMalloc StrataCSQLite" ;;
EngineEndpoints) allowed="StrataDomain StrataInfrastructure StrataEndpoints EngineDomain" ;;
EngineData) allowed="EngineSync StrataWebSocket StrataSyncSQLite $data EngineDomain EngineInfrastructure EngineEndpoints Synchronization" ;;
EngineSync) allowed="StrataDomain EngineDomain" ;;
EnginePresentation) allowed="StrataDomain StrataPresentation EngineDomain Observation" ;;
EngineCommands) allowed="$shell EngineDomain EnginePresentation StrataCEdit Observation Synchronization" ;;
StrataShopDomain) allowed="StrataDomain EngineDomain" ;;
StrataShopData) allowed="StrataDomain EngineDomain EngineEndpoints StrataShopDomain" ;;
StrataShopCommands) allowed="$engine_shell StrataShopDomain" ;;
EngineRoot) allowed="$engine_data StrataRoot" ;;
EngineShell) allowed="$engine_data $engine_shell StrataRoot StrataShell EngineRoot StrataDemoServer" ;;
StrataComposition) allowed="StrataDomain StrataInfrastructure EngineDomain EngineEndpoints EngineRoot StrataShopDomain StrataShopData" ;;
StrataShopShell) allowed="$engine_shell EngineRoot EngineShell StrataComposition StrataShopDomain StrataShopCommands" ;;
EngineTesting) allowed="$engine_shell StrataInfrastructure EngineRoot EngineFakes StrataShellTestSupport Synchronization" ;;
EngineFakes) allowed="StrataSyncTesting StrataDomain StrataFakes EngineDomain EngineSync StrataShopDomain Synchronization" ;;

EngineDomainTests) allowed="EngineText Testing StrataTestSupport StrataDomain StrataFakes EngineDomain StrataShopDomain EngineFakes" ;;
EngineInfrastructureTests)
    allowed="Testing StrataTestSupport StrataWebSocket StrataInfrastructure EngineInfrastructure StrataURLSession FoundationNetworking"
    ;;
EngineDataTests) allowed="Testing StrataTestSupport StrataFakes EngineFakes StrataDataTestSupport $engine_data StrataShopDomain StrataShopData" ;;
EnginePresentationTests)
    allowed="Testing StrataTestSupport StrataFakes EngineFakes StrataDomain StrataPresentation EngineDomain EnginePresentation StrataShopDomain Observation"
    ;;
EngineShellTests) allowed="Testing StrataTestSupport StrataFakes EngineFakes EngineTesting StrataShellTestSupport $engine_shell StrataShopDomain StrataShopCommands" ;;
CompositionTests)
    allowed="Testing StrataTestSupport StrataFakes EngineFakes StrataDataTestSupport $engine_data StrataPresentation EnginePresentation"
    allowed="$allowed StrataShopDomain EngineRoot StrataComposition StrataDemoServer"
    ;;
EngineEndToEndTests)
    allowed="Testing StrataTestSupport StrataFakes EngineFakes $engine_data StrataPresentation EnginePresentation"
    allowed="$allowed StrataShopDomain StrataShopData EngineRoot EngineShell EngineTesting StrataComposition StrataDemoServer"
    ;;
esac
