#!/bin/sh
# Usage: check-imports.sh RULES TARGET STAMP FILE...
# Fails, in the compiler's format, when a file imports a module that its target may not.
# RULES is a file with rules for more targets, or an empty text.
set -eu
more_rules=$1 target=$2 stamp=$3
shift 3

data="StrataDomain StrataInfrastructure StrataEndpoints StrataData"
shell="StrataDomain StrataPresentation StrataTerminal StrataCommands"

case $target in
StrataDomain) allowed="StrataValues Synchronization" ;;
StrataInfrastructure) allowed="StrataStorage StrataCCurl StrataCOpenSSL CryptoKit Security" ;;
StrataEndpoints) allowed="StrataDomain StrataInfrastructure" ;;
StrataData) allowed="StrataDomain StrataInfrastructure StrataEndpoints Synchronization" ;;
StrataPresentation) allowed="StrataDomain Observation" ;;
StrataTerminal) allowed="StrataDomain StrataPresentation StrataCEdit Synchronization" ;;
StrataCommands) allowed="StrataDomain StrataPresentation StrataTerminal" ;;
StrataRoot) allowed="$data" ;;
StrataShell) allowed="$data $shell StrataRoot StrataDemoServer" ;;
StrataApp) allowed="StrataShell" ;;
StrataValues) allowed="Synchronization" ;;
StrataStorage) allowed="StrataCSQLite StrataCUnistring" ;;
StrataDemoServer) allowed="StrataInfrastructure StrataCCivetweb StrataCOpenSSL" ;;
StrataFakes) allowed="StrataDomain Synchronization" ;;
StrataWebSocket) allowed="StrataInfrastructure" ;;
StrataURLSession) allowed="StrataInfrastructure StrataWebSocket FoundationNetworking" ;;

StrataTestSupport) allowed="Testing" ;;
StrataDataTestSupport) allowed="Testing $data" ;;
StrataShellTestSupport) allowed="StrataTerminal Synchronization" ;;
DomainTests) allowed="Testing StrataTestSupport StrataDomain StrataFakes" ;;
InfrastructureTests) allowed="StrataStorage Testing StrataTestSupport StrataInfrastructure StrataURLSession FoundationNetworking" ;;
DataTests) allowed="Testing StrataTestSupport StrataDataTestSupport StrataFakes $data" ;;
PresentationTests) allowed="Testing StrataTestSupport StrataDomain StrataFakes StrataPresentation Observation" ;;
ShellTests) allowed="Testing StrataTestSupport StrataFakes StrataShellTestSupport $shell" ;;
RootTests) allowed="Testing StrataTestSupport StrataDataTestSupport $data StrataRoot StrataDemoServer" ;;
DemoServerTests) allowed="Testing StrataTestSupport StrataInfrastructure StrataDemoServer" ;;
EndToEndTests) allowed="Testing StrataTestSupport StrataDemoServer" ;;
*) allowed="" ;;
esac

# shellcheck source=/dev/null
[ ! -f "$more_rules" ] || . "$more_rules"
[ -n "$allowed" ] || { echo "$0:1: error: the target $target has no import rule; add one here" >&2 && exit 1; }

# Reads tokens, not lines, so attributes, access levels, comments and line breaks cannot hide an import.
LC_ALL=C awk -v target="$target" -v allowed="Foundation${allowed:+ $allowed}" '
function refuse(rule) {
    printf "%s:%d: error: layer rule: %s\n", FILENAME, importLine, rule
    failed = 1
}
function check(module) {
    # BEGIN engine
    # The one place where the app may name the engine.
    if (target == "StrataApp" && module ~ /^(Engine|StrataShop)Shell$/ && FILENAME ~ /\/Main\.swift$/) return
    # END engine
    if (!index(" " allowed " ", " " module " "))
        refuse(target " may not import " module "; it may import only: " allowed)
    else if (target ~ /Data$/ && module ~ /(Infrastructure|Storage|EngineEndpoints)$/ && exposed)
        refuse(target " may not import " module " publicly, or types of Infrastructure could leak to the layers above")
}
function word(token) {
    if (inImport) {
        if (token ~ /^(typealias|struct|class|enum|protocol|let|var|func)$/) return
        gsub(/`/, "", token)
        check(token)
        inImport = exposed = 0
    } else if (token == "import" && previous != ".") {
        inImport = 1
        importLine = FNR
    } else if (token ~ /^(public|open|@_exported|@usableFromInline)$/) exposed = 1
    else if (token !~ /^(@|internal$|package$)/ && !parentheses) exposed = 0
}
FNR == 1 { comments = inImport = exposed = parentheses = 0; closing = previous = "" }
{
    rest = $0
    while (rest != "") {
        size = 1
        if (closing != "") {
            if (index(rest, closing) == 1) { size = length(closing); closing = "" }
            else if (rest ~ /^\\/ && closing !~ /#/) size = 2
        } else if (rest ~ /^\/\*/) { comments++; size = 2 }
        else if (comments) { if (rest ~ /^\*\//) { comments--; size = 2 } }
        else if (rest ~ /^\/\//) break
        else if (match(rest, /^#*("""|")/)) {
            size = RLENGTH
            quote = index(rest, "\"")
            closing = substr(rest, quote, size - quote + 1) substr(rest, 1, quote - 1)
        } else if (match(rest, /^[@`]?[A-Za-z0-9_]+`?/)) {
            size = RLENGTH
            word(substr(rest, 1, size))
            previous = ""
        } else if (match(rest, /^[ \t\r]+/)) size = RLENGTH
        else {
            previous = substr(rest, 1, 1)
            if (previous == "(") parentheses++
            if (previous == ")" && parentheses) parentheses--
            if (previous == ":") inImport = 0
        }
        rest = substr(rest, size + 1)
    }
    if (closing !~ /"""/) closing = ""
}
END { exit failed }
' "$@" </dev/null >&2

touch "$stamp"
