#!/usr/bin/env bash
# GCC compiles kernels in batches, and a kernel's bytes do not depend on what was in its batch.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need gcc taskset
(($(gcc -dumpversion | cut -d. -f1) >= 12)) || exit 77

printf '#!/bin/sh\necho "$*" >>calls\nexec gcc "$@"\n' >logging-cc
chmod +x logging-cc
export CC=$PWD/logging-cc
# With a core for each kernel there would be no batches.
taskset -pc "$(taskset -pc $$ | grep -oE '[0-9]+$')" $$ >/dev/null

# build CACHE FXC-ARGUMENT...: counts the runs that `compiled` C, and those that `linked` a kernel
build() {
    : >calls
    XDG_CACHE_HOME=$PWD/$1 fxc "${@:2}"
    compiled=$(grep -c -- '-x c - -o' calls) linked=$(grep -c -- '-x assembler' calls)
}

build cold "$here/small.fx" -o together.pack
kernels=$linked
((compiled * 2 < kernels)) || fail "$kernels kernels took $compiled runs"

# The kernels of a pack may be a stranger's, so each is compiled alone.
build apart together.pack -o alone.pack
equal "$compiled $linked" "$kernels $kernels"
cmp together.pack alone.pack

# Other batches, of what a cache happens to lack.
find cold -name '*.kernel' -size +1 | sort | sed -n '1~2p' | xargs rm
build cold "$here/small.fx" -o mixed.pack
((linked > 1 && linked < kernels)) || fail "$linked of $kernels kernels were built again"
cmp together.pack mixed.pack
