#!/usr/bin/env bash
# Rewrites the pinned listings from the scalar reference. `make pins` runs it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/tools/pinned.sh
source "$here/pinned.sh"

for scene in "${pinned_scenes[@]}"; do
    compile_pinned "$scene" --cpu scalar
    digest_pinned "$scene" --device cpu:scalar --threads 1 >listing
    cp listing "$here/$scene.digest"
    echo "pinned tests/tools/$scene.digest"
done
