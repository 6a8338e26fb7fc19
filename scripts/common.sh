# shellcheck shell=bash
# Shared by the scripts that build. Sourcing it enters the root of the source tree.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# configure FOLDER [OPTION...] sets up a build folder, or applies the options to an existing one.
configure() {
    if [[ ! -f $1/build.ninja ]]; then
        quietly meson setup "$@"
    elif (($# > 1)); then
        quietly meson setup --reconfigure "$@"
    fi
}

# meson_test FOLDER [ARGUMENT...] is `meson test`, but fails if no test ran, which meson does not.
# Its log is FOLDER/meson-logs/testlog.json.
meson_test() {
    local log=$1/meson-logs/testlog.json
    rm -f "$log"
    meson test --print-errorlogs -C "$@" || return
    if [[ ! -s $log ]]; then
        echo "No test ran." >&2
        return 1
    fi
}
