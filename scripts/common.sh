# shellcheck shell=bash
# What the scripts share. Source it; it sets $root to the top of the checkout.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf '%s: %s\n' "$0" "$*" >&2
    exit 1
}

# Prints the comment at the top of the running script.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo; run this as root: $*"
    fi
}

# Installs those of the named Debian packages that are missing.
need_debian() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian, so going on as if these were installed: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i\ * ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "Installing ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    # One broken source fails an update, though the others may have all that is needed.
    as_root "${apt[@]}" update >&2 || true
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# Sets $conda_prefix to a prefix that holds the named conda-forge packages, making it once.
need_conda() {
    local cache=${XDG_CACHE_HOME:-$HOME/.cache}/avrokit key
    key=$(printf '%s\n' "$@" | LC_ALL=C sort | sha256sum)
    conda_prefix=$cache/conda-${key:0:12}
    mkdir -p "$cache"
    (
        flock 9
        # Without the mark, an earlier attempt was cut short.
        [[ ! -e $conda_prefix/.complete ]] || exit 0
        command -v micromamba >/dev/null ||
            die "micromamba is needed, to install from conda-forge: $*"
        say "Installing $* in $conda_prefix"
        rm -rf "$conda_prefix"
        # Not --quiet, which hides the reason for a failure too.
        log=$(micromamba create --yes --prefix "$conda_prefix" --override-channels \
            --channel conda-forge "$@" 2>&1) || die "$log"
        touch "$conda_prefix/.complete"
    ) 9>"$cache/lock"
}

# Exports AVROKIT_PEERS, unless it names a prefix already.
need_peers() {
    need_debian "${peer_packages[@]}"
    if [[ -z ${AVROKIT_PEERS:-} ]]; then
        need_conda "${conda_peer_packages[@]}"
        AVROKIT_PEERS=$conda_prefix
    fi
    [[ -x $AVROKIT_PEERS/bin/python ]] || die "AVROKIT_PEERS has no bin/python: $AVROKIT_PEERS"
    AVROKIT_PEERS=$(realpath "$AVROKIT_PEERS")
    export AVROKIT_PEERS
}

# usage: configure DIRECTORY [CMAKE OPTION]...
configure() {
    cmake -S "$root" -B "$1" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF \
        -DCMAKE_TARGET_MESSAGES=OFF "${@:2}" >/dev/null
}

# Builds optimised tools in build/bin, whatever build/ was last configured for.
build_release() {
    say "Building in $root/build"
    configure "$root/build" -DCMAKE_BUILD_TYPE=Release -DAVROKIT_SANITIZE= -DAVROKIT_TESTS=OFF
    cmake --build "$root/build" --parallel "$(nproc)" >&2
}

# usage: check_main_job PREFIX [PROGRAM]...
# Packs the sample that is installed in PREFIX, into the current directory. The avro-cat there, and
# each PROGRAM, must print it back unchanged.
check_main_job() {
    local sample=$1/share/doc/avrokit/examples/orders program
    "$1/bin/avro-pack" -s "$sample.avsc" "$sample.jsonl" -o orders.avro
    for program in "$1/bin/avro-cat" "${@:2}"; do
        "$program" orders.avro | cmp - "$sample.jsonl"
    done
}
