# shellcheck shell=bash
# What scripts/test and scripts/test-slow share: they work in build/test/, and count their results
# together.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$PWD/build/test
results=$work/${0##*/}.results
jobs=$(nproc)
export XDG_CACHE_HOME=$work/cache
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1 # compilers and drivers run faster on huge pages

files() {
    grep -E "$1" "$work/files"
}

# Runs a function, shows its output only if it fails, and leaves its exit status in $status.
run_stage() {
    local started=$SECONDS
    printf '%-24s' "$1"
    set +e
    (set -e && "$1") >"$work/$1.log" 2>&1
    status=$?
    set -e
    if ((status == 0)); then
        echo "ok      $((SECONDS - started)) s"
    else
        echo "FAILED  $((SECONDS - started)) s, see $work/$1.log"
        tail -n 200 "$work/$1.log"
    fi
}

# stage FUNCTION: counts as one test
stage() {
    run_stage "$1"
    if ((status == 0)); then echo PASS; else echo FAIL; fi >>"$results"
}

# suite FUNCTION FOLDER: one that runs `make check` in the folder counts as its tests do
suite() {
    local verdicts
    find "$2" -name '*.trs' -delete
    run_stage "$1"
    verdicts=$(find "$2" -name '*.trs' -exec sed -nE 's/^:test-result: //; T; s/ERROR|XPASS/FAIL/; p' {} +)
    [[ $status == 0 || $verdicts == *FAIL* ]] || verdicts+=$'\nFAIL'
    echo "$verdicts" >>"$results"
    grep '^SKIP: ' "$work/$1.log" || true
}

# check FOLDER TARGET [VARIABLE=VALUE]...
check() {
    make -j "$jobs" VERBOSE=1 -C "$@"
}

# Of all stages so far, in either script. It fails if any did.
summary() {
    cat "$work"/*.results | awk '{ count[$1]++ } END {
        printf "%d passed, %d failed, %d skipped\n", count["PASS"], count["FAIL"], count["SKIP"]
        exit count["FAIL"] > 0
    }'
}
