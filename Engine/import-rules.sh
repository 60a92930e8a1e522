# shellcheck shell=sh disable=SC2034,SC2154
# What each of the engine's targets may import. Plugins/LayerCheck/check-imports.sh reads this, and shares its variables.
engine_data="$data EngineDomain EngineInfrastructure EngineEndpoints EngineData"
engine_shell="$shell EngineDomain EnginePresentation EngineCommands"

case $target in
EngineDomain) allowed="Domain Synchronization" ;;
EngineInfrastructure) allowed="Infrastructure CCurl CWslay CCSV CSQLite" ;;
EngineEndpoints) allowed="Domain Infrastructure Endpoints EngineDomain" ;;
EngineData) allowed="$data EngineDomain EngineInfrastructure EngineEndpoints Synchronization" ;;
EngineSender) allowed="Domain EngineDomain" ;;
EnginePresentation) allowed="Domain Presentation EngineDomain Observation" ;;
EngineCommands) allowed="$shell EngineDomain EnginePresentation CEdit Observation Synchronization" ;;
ShopDomain) allowed="Domain EngineDomain" ;;
ShopData) allowed="Domain EngineDomain EngineEndpoints ShopDomain" ;;
ShopCommands) allowed="$engine_shell ShopDomain" ;;
EngineRoot) allowed="$engine_data EngineSender AppRoot" ;;
EngineShell) allowed="$engine_data $engine_shell AppRoot AppShell EngineRoot DemoServer" ;;
Composition) allowed="Domain Infrastructure EngineDomain EngineEndpoints EngineRoot ShopDomain ShopData" ;;
ShopShell) allowed="$engine_shell EngineRoot EngineShell Composition ShopDomain ShopCommands" ;;
EngineTesting) allowed="$engine_shell Infrastructure EngineRoot EngineFakes ShellTestSupport Synchronization" ;;
EngineFakes) allowed="Domain Fakes EngineDomain EngineSender ShopDomain Synchronization" ;;

EngineDomainTests) allowed="Testing TestSupport Domain Fakes EngineDomain ShopDomain EngineFakes" ;;
EngineInfrastructureTests)
    allowed="Testing TestSupport Infrastructure EngineInfrastructure URLSessionTransport FoundationNetworking"
    ;;
EngineDataTests) allowed="Testing TestSupport Fakes EngineFakes DataTestSupport $engine_data EngineSender ShopDomain ShopData" ;;
EnginePresentationTests)
    allowed="Testing TestSupport Fakes EngineFakes Domain Presentation EngineDomain EnginePresentation ShopDomain Observation"
    ;;
EngineShellTests) allowed="Testing TestSupport Fakes EngineFakes EngineTesting ShellTestSupport $engine_shell ShopDomain ShopCommands" ;;
CompositionTests)
    allowed="Testing TestSupport Fakes EngineFakes DataTestSupport $engine_data Presentation EnginePresentation"
    allowed="$allowed ShopDomain EngineRoot Composition DemoServer"
    ;;
EngineEndToEndTests)
    allowed="Testing TestSupport Fakes EngineFakes $engine_data Presentation EnginePresentation"
    allowed="$allowed ShopDomain ShopData EngineRoot EngineShell EngineTesting Composition DemoServer"
    ;;
esac
