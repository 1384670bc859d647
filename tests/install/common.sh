# Sourced by the scripts here, which begin by setting `scratch`.
set -euo pipefail
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAIL  $*" >&2
    exit 1
}

# Shows the output only if the command fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2 && fail "$*"; }
}

# same WHAT FOUND EXPECTED
same() {
    [ "$2" = "$3" ] || { diff <(echo "$2") <(echo "$3") >&2 || fail "$1"; }
}
