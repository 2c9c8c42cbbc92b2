#!/usr/bin/env bash
# retake.sh SCENE.fx...: rewrites the pictures of those that look different. `make pictures` runs it.
mapfile -t scenes < <(realpath "$@")
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pictures/pictures.sh
source "$FX_SOURCE/tests/pictures/pictures.sh"

for scene in "${scenes[@]}"; do
    name=$(basename "$scene" .fx).png
    take_picture "$scene"
    # One that still serves is kept, or small changes would add up unseen.
    looks_alike picture.png "$pictures/$name" 2>/dev/null && continue
    cp picture.png "$pictures/$name"
    echo "took tests/pictures/$name anew: look at it"
done
