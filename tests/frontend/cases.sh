#!/usr/bin/env bash
# Each file of expectations in cases/ is a test of the scene of the same name. Its suffix says how:
#
#   .errors   all that `fxc --check` prints. `make diagnostics` rewrites these: read the difference.
#   .phrases  patterns, each of which matches a line of that. They are for what names the library.
#   .values   lines of `NODE[@TIME] NUMBER...`, worked out by hand, for `fxplay --dump`.
#
# A scene's first line may be `// fxc OPTIONS`.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
cases=$FX_SOURCE/tests/frontend/cases

compile() {
    local scene=$1.fx options
    shift
    read -ra options <<<"$(sed -n '1s|^// fxc ||p' "$cases/$scene")"
    (cd "$cases" && fxc "${options[@]}" "$@" "$scene")
}

refuse() {
    local status=0
    compile "$1" --check 2>err || status=$?
    ((status == 1 || status == 2)) || fail "$1.fx exited with $status: $(cat err)"
}

for file in "$cases"/*.errors; do
    refuse "$(basename "$file" .errors)"
    [[ ${1:-} != --rewrite ]] || cp err "$file"
    diff -u "$file" err
done

for file in "$cases"/*.phrases; do
    refuse "$(basename "$file" .phrases)"
    while read -r pattern; do
        contains err "$pattern"
    done <"$file"
    ! grep 'stdlib/' err || fail "${file##*/}: a common mistake names the library's files"
done

for file in "$cases"/*.values; do
    compile "$(basename "$file" .values)" --no-warnings --cpu none -o "$PWD/scene.pack"
    while read -r node expected; do
        [[ $node == *@* ]] || node+=@0
        got=$(fxplay scene.pack --dump "${node%@*}" --at "${node#*@}")
        (near "$got" "$expected" 1e-12) || fail "${file##*/}: $node"
    done <"$file"
done
