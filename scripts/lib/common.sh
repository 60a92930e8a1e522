# shellcheck shell=sh
# What the scripts share. Each sets `root` to the checkout before it reads this file.
: "${root:?}"

build_packages="libedit-dev libcurl4-openssl-dev libsqlite3-dev libssl-dev libcivetweb-dev libunistring-dev"
# BEGIN engine
build_packages="$build_packages libwslay-dev libcsv-dev"
# END engine

# Installs Homebrew's formulae for the named Debian packages. macOS itself has the others, or no use for them.
need_formulae() {
    for package in "$@"; do
        case $package in
        libssl-dev) formula=openssl@3 ;;
        libcivetweb-dev) formula=civetweb ;;
        pkgconf) formula=pkgconf ;;
        libwslay-dev) formula=wslay ;;
        libcsv-dev) formula=libcsv ;;
        python3 | python3-venv) formula=python ;;
        chafa | tmux | shellcheck) formula=$package ;;
        *) continue ;;
        esac
        [ -d "$(brew --prefix)/opt/$formula" ] || brew install --quiet "$formula" </dev/null >&2
    done
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    if [ "$(uname)" = Darwin ] && command -v brew >/dev/null; then
        need_formulae pkgconf "$@" # SwiftPM asks it where Homebrew's libraries are.
        return
    fi
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt or Homebrew here. If the build fails, install your system's equivalents of: $*" >&2
        return
    fi
    missing=""
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing" >&2
    sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    # Standard input is kept from apt, since it may hold commands for the shell.
    $sudo apt-get update -qq </dev/null >&2
    # shellcheck disable=SC2086 # One word a package.
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing </dev/null >/dev/null
}

# Installs what a build needs, and the packages that are named.
prepare() {
    command -v swift >/dev/null || { echo "Strata needs Swift 6.2 or later on the PATH." >&2 && exit 1; }
    # shellcheck disable=SC2086 # One word a package.
    need_packages $build_packages "$@"
}

# Builds a binary that needs no Swift toolchain, and sets `strata` to it. The compiler speaks only if it fails.
# With $app and $product set, it builds that product of the package in that folder.
build_release() {
    package=${app:-$root} product=${product:-strata}
    build=$package/.build
    set --
    folders="Sources Support Plugins"
    # BEGIN engine
    folders="$folders Engine Sync"
    # The app without the engine has a build folder of its own.
    if [ "${variant:-}" = plain ]; then
        build=$build/plain
        set -- --disable-default-traits
    fi
    # END engine
    strata=$build/release/$product
    stamp=$strata.built
    # shellcheck disable=SC2086 # One word a folder.
    if [ -x "$strata" ] && [ -f "$stamp" ] &&
        [ -z "$(cd "$root" && find "$package"/Package.* "$package/Sources" $folders -newer "$stamp" 2>/dev/null | head -n 1)" ]; then
        return
    fi
    echo "Building $product. The first time takes a few minutes." >&2
    mkdir -p "$build"
    touch "$build/build.started"
    # Without --disable-local-rpath, the binary would look for each system library in its own folder first.
    # macOS has Swift's libraries already.
    [ "$(uname)" = Darwin ] || set -- "$@" --static-swift-stdlib --disable-local-rpath
    if ! swift build --package-path "$package" --scratch-path "$build" -c release "$@" --product "$product" \
        </dev/null >"$build/build.log" 2>&1; then
        cat "$build/build.log" >&2
        exit 1
    fi
    mv "$build/build.started" "$stamp"
}

# BEGIN engine
# Prints the path of a Python environment with the linters, the type checker and schemathesis.
python_tools() {
    set -- "$root/scripts/lib/requirements.txt" "$root/Tests/Engine/Peers/requirements.txt"
    set -- "$@" "$root/Examples/django/requirements.txt"
    "$root/scripts/lib/venv" tools "$@"
}

# Sets `scratch` to a folder that goes when the script ends, together with the server if one was started.
make_scratch() {
    scratch=$(mktemp -d)
    server=""
    trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
    trap 'exit 130' INT TERM
}

# Starts `strata serve` with its data in `scratch`, and sets `url`.
start_server() {
    mkfifo "$scratch/url"
    STRATA_HOME=$scratch/server "$strata" serve --port 0 >"$scratch/url" 2>/dev/null &
    server=$!
    # shellcheck disable=SC2034 # For the caller.
    read -r url <"$scratch/url"
}

# Makes a git repository of the checkout as it is now, with a branch main, in the folder that is named.
clone_checkout() {
    mkdir "$1"
    (cd "$root" && git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$1")
    git -C "$1" init -q -b main
    git -C "$1" add -A
    git -C "$1" -c user.name=check -c user.email=check@example.com commit -q -m Copy
}
# END engine
