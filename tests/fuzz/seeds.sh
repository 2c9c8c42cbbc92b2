#!/usr/bin/env bash
# seeds.sh TARGET FOLDER: fills a folder with valid inputs for a fuzz target to start from.
target=$1 folder=$(realpath "$2")
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

cat >tiny.fx <<'END'
param count = 8
param tint = #ff8000
level = keys(0s: 1, 2s: 3)
swarm = simulate(from: emitter(count: count, lifetime: 100ms), forces: [wind(strength: level)])
main = scene(size: (8, 8), fps: 10, shots: [shot(duration: 400ms, background: tint)])
END

case $target in
scene)
    # Small inputs run fast, so each paragraph is one.
    awk -v RS= -v folder="$folder" 'length < 1500 { print >(folder "/" NR); close(folder "/" NR) }' \
        "$FX_SOURCE"/tests/frontend/cases/*.fx "$FX_SOURCE"/tests/stdlib/scenes/*.fx
    cp tiny.fx "$folder"
    ;;
pack)
    echo 'main = scene(size: (8, 8), shots: [shot(duration: 1s)])' >empty.fx
    for name in tiny empty; do
        fxc $name.fx --cpu none -o $name.pack
        head -c "$(grep -obaP 'TEST\x01' $name.pack | cut -d: -f1)" $name.pack >"$folder/$name"
    done
    ;;
*) fail "there is no target $target" ;;
esac
