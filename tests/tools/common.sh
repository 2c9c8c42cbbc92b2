# shellcheck shell=bash
# What the tests of the tools share. Sourcing it puts the built tools on PATH and moves to an empty
# folder. By hand: FX_BUILD=build bash tests/tools/NAME.sh
set -euo pipefail

FX_SOURCE=$(realpath "${FX_SOURCE:-$(dirname "${BASH_SOURCE[0]}")/../..}")
FX_BUILD=$(realpath "${FX_BUILD:?must name the folder that holds fxc and fxplay}")
export PATH=$FX_BUILD:$PATH XDG_CACHE_HOME=${XDG_CACHE_HOME:-$FX_BUILD/tests/cache}
# What a compile prints must not depend on how slow the machine is.
export FXC_NO_PROGRESS=1
unset CC DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

# shellcheck disable=SC2034 # the tests use these
{
    here=$FX_SOURCE/tests/tools
    lavapipe=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json
    swiftshader=/usr/lib/chromium/vk_swiftshader_icd.json
}

# No test runs on a GPU, or loads a driver that it did not ask for.
export VK_DRIVER_FILES=/nonexistent

scratch=$(mktemp -d)
# A test may redefine this. It is given the test's status.
at_exit() { :; }
# Nothing here may change the verdict: a job can have ended by itself, and so be past killing.
clean_up() {
    jobs -p | xargs -r kill 2>/dev/null
    wait
    at_exit "$1"
    rm -rf "$scratch"
}
trap 'clean_up $? || :' EXIT
trap 'echo "FAIL: ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$scratch"

fail() {
    echo "FAIL: ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# Skips the test, but fails it in CI.
skip() {
    [[ -z ${CI:-} ]] || fail "$*"
    echo "skipped: $*"
    exit 77
}

# The same, without these programs or files.
need() {
    local thing
    for thing; do
        [[ $thing == /* && -e $thing ]] || command -v "$thing" >/dev/null && continue
        skip "$thing is missing"
    done
}

equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

different() {
    [[ $1 != "$2" ]] || fail "got '$1' both times"
}

# near GOT EXPECTED TOLERANCE: for lists of numbers
near() {
    awk -v got="$1" -v expected="$2" -v tolerance="$3" 'BEGIN {
        count = split(expected, e)
        if (split(got, g) != count) exit 1
        for (i = 1; i <= count; i++) if (!((g[i] - e[i]) ^ 2 <= tolerance ^ 2)) exit 1
    }' || fail "got '$1', expected '$2' within $3"
}

# It reads to the end, so a pipe's writer has finished. With -q or >/dev/null, grep would not.
contains() {
    [[ $(grep -cE -- "$2" "$1") -gt 0 ]] || fail "nothing matches '$2' in $1: $(head -c 2000 "$1")"
}

# What the file err holds, less the lines of progress that a slow run adds.
messages() {
    sed -E '/^[a-z]+: progress [0-9]+%/d' err
}

# exits STATUS COMMAND...: leaves what the command printed in the files out and err
exits() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    ((status == expected)) || fail "$* exited with $status, not $expected: $(cat err)"
}

# refuses STATUS PATTERN COMMAND...: with one message, and no result
refuses() {
    local status=$1 pattern=$2
    shift 2
    exits "$status" "$@"
    contains err "$pattern"
    [[ $(messages | grep -c '') == 1 && ! -s out ]] || fail "$* did not give one message: $(cat out err)"
}

is_sanitized() {
    [[ $(nm "$FX_BUILD/fxc" | grep -c __asan_init) != 0 ]]
}

# Skips what measures or caps memory, which a sanitizer takes by the GiB.
need_plain_memory() {
    need /usr/bin/time
    ! is_sanitized || exit 77
}

# fits MIB COMMAND...: it succeeds, and never has as much resident
fits() {
    exits 0 /usr/bin/time -o peak -f %M "${@:2}"
    (($(<peak) < $1 * 1024)) || fail "${*:2} took $(($(<peak) / 1024)) MiB"
}

no_temporaries() {
    equal "$(find . -name '*.part')" ""
}

# memory_in_use PERCENT: what fxplay finds from now on, whatever else this machine is doing
memory_in_use() {
    export FX_SYSTEM_ROOT=$scratch/machine
    mkdir -p "$FX_SYSTEM_ROOT/proc"
    printf 'MemTotal: 8000000 kB\nMemAvailable: %d kB\n' $((80000 * (100 - $1))) >"$FX_SYSTEM_ROOT/next"
    mv "$FX_SYSTEM_ROOT/next" "$FX_SYSTEM_ROOT/proc/meminfo"
}

# under_way COMMAND...: starts a run that prints digests, as $!, and waits for frame 40. The rest
# are left in a pipe, so however late this shell is, the run stops short of frame 2000.
under_way() {
    [[ -z ${digests:-} ]] || exec {digests}<&-
    [[ -p digests ]] || mkfifo digests
    env --default-signal "$@" >digests &
    exec {digests}<digests
    grep -q '^40 ' <&"$digests" || fail "$* ended early"
}

# stop_by SIGNAL: that run, which must die of it
stop_by() {
    kill -s "$1" $!
    exits $((128 + $(kill -l "$1"))) wait $!
}

# Waits up to three minutes, or PATIENCE seconds, for a command to succeed.
eventually() {
    local deadline=$((SECONDS + ${PATIENCE:-180}))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}
