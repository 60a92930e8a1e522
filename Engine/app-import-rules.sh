# shellcheck shell=sh disable=SC2034,SC2154
# What the targets of an app that depends on Strata may import. A target's layer is the end of its name.

own() { echo "${target%"$1"}Domain StrataDomain EngineDomain"; }
wire="StrataInfrastructure StrataEndpoints EngineEndpoints"
models="StrataPresentation EnginePresentation"
terminal="StrataTerminal EngineCommands"
everything() {
    app=${target%"$1"}
    echo "$(own "$1") $wire $models $terminal EngineRoot ${app}Data ${app}Presentation ${app}Commands"
}

case $target in
*Domain) allowed="StrataDomain EngineDomain Synchronization" ;;
*Data) allowed="$(own Data) $wire Synchronization" ;;
*Presentation) allowed="$(own Presentation) $models Observation" ;;
*Commands) allowed="$(own Commands) $models $terminal ${target%Commands}Presentation" ;;
*App) allowed="$(everything App) EngineShell" ;;
*Tests) allowed="$(everything Tests) Testing StrataFakes EngineFakes EngineTesting" ;;
*) echo "error: layer rule: end the name of $target with Domain, Data, Presentation, Commands, App or Tests" >&2 && exit 1 ;;
esac
