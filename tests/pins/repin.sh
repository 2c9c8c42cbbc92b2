#!/usr/bin/env bash
# Rewrites the pinned listings. `make pins` runs it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pins/pinned.sh
source "$FX_SOURCE/tests/pins/pinned.sh"

for scene in "${pinned_scenes[@]}"; do
    compile_pinned "$scene"
    list_pinned "$scene" --device cpu >listing 2>err || fail "$(cat err)"
    cmp -s listing "$pins/$scene.digest" && continue
    cp listing "$pins/$scene.digest"
    echo "pinned tests/pins/$scene.digest anew"
done
