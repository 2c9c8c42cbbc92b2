#!/usr/bin/env bash
# The pinned hashes from the build that this processor is given, on any number of threads.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pins/pinned.sh
source "$FX_SOURCE/tests/pins/pinned.sh"

for scene in "${pinned_scenes[@]}"; do
    # A listing of still pictures would prove little.
    equal "$(cut -d' ' -f3 "$pins/$scene.digest" | sort | uniq -d)" ""
    compile_pinned "$scene"
    for threads in 1 2 7; do
        check_pinned "$scene" --device cpu --threads "$threads"
    done
done
for scene in "${long_runs[@]}"; do
    equal "$(cut -d' ' -f2 "$pins/$scene.digest" | sort -u | wc -l)" 10
done
