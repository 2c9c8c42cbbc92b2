#!/usr/bin/env bash
# seeds.sh TARGET FOLDER: fills a folder with valid inputs for a fuzz target to start from, and
# perhaps FOLDER/../words with a dictionary.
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
scene | formatter)
    # Small inputs run fast, so each paragraph is one.
    awk -v RS= -v folder="$folder" 'length < 1500 { print >(folder "/" NR); close(folder "/" NR) }' \
        "$FX_SOURCE"/tests/frontend/cases/*.fx "$FX_SOURCE"/tests/stdlib/scenes/*.fx
    cp tiny.fx "$folder"
    cat - tiny.fx >"$folder/modules.fx" <<'END'
import std.core.math
import std.sim.force as f
import std.core.vector (dot, cross,)
private param p = math.abs(-1)
private fn pushed(a: f.Force) -> f.Force => a
END
    grep -ohE '\b[a-z_0-9]+[(:]' "$FX_SOURCE"/stdlib/core/builtin.fx "$FX_SOURCE"/examples/*.fx | sort -u >words
    printf '%s\n' 'fn(i) => ' 'for i in 0..' 'if ' 'else ' 'var ' 'return ' 'yield ' 'param ' 'const ' \
        'record ' time particle. none 1e308 2147483647 0xffffffff '[]' .x ' ? ' '// ' \
        'import std.core.math' ' as ' 'private ' math. >>words
    sed 's/.*/"&"/' words >"$folder/../words"
    ;;
pack)
    echo 'main = scene(size: (8, 8), shots: [shot(duration: 1s)])' >empty.fx
    sed 's/background: tint/layers: label("a", name: "title")/; s/(size/(audio: audio("a.wav"), size/' \
        tiny.fx >full.fx
    ffmpeg -v error -f lavfi -i sine=r=8000:d=0.01 a.wav
    for name in tiny empty full; do
        fxc -w $name.fx --cpu none -o $name.pack
        head -c "$(grep -obaP 'TEST\x01' $name.pack | cut -d: -f1)" $name.pack >"$folder/$name"
    done
    ;;
checkpoint)
    for count in 2 300; do
        sed 's/400ms/2s/; s/background: tint/layers: points(swarm)/' tiny.fx >shown.fx
        fxplay shown.fx -D count=$count --device cpu --bake --cache cache 2>/dev/null
    done
    find cache -type f -exec cp {} "$folder" \;
    ;;
recording)
    fxplay tiny.fx --device cpu --record "$folder/tiny"
    fxtrack export "$FX_SOURCE/tests/fuzz/inputs/track_text/types.good" -o types.fxt
    cp types.fxt "$folder"
    ;;
track_text)
    fxplay tiny.fx -D count=2 --device cpu --frames 0-1 --record tiny.fxt
    fxtrack dump tiny.fxt >"$folder/tiny"
    ;;
still)
    for format in png exr; do
        fxplay tiny.fx --device cpu --size 3x2 -o "$folder/ours.$format"
        ffmpeg -v error -y -i "$folder/ours.$format" "$folder/ffmpeg.$format"
    done
    ;;
cube)
    cp "$FX_SOURCE"/tests/fuzz/inputs/cube/*.good "$folder"
    { grep -oE '^    \[[A-Z13_]+\]' "$FX_SOURCE/compiler/assets/cube.c" | tr -d '[] ' &&
        printf '%s\n' 1e37 1e-30 nan 256 65536; } | sed 's/.*/"&"/' >"$folder/../words"
    ;;
table | xyz | ply | obj)
    cp "$FX_SOURCE/tests/fuzz/inputs/$target"/*.good "$folder"
    printf '"%s"\n' 1,234 1.234 1e38 nan n/a Total TRUE '#ff8000' sep= // position color alpha red green \
        blue nx f_dc_0 double list 4194304 >"$folder/../words"
    ;;
*) fail "there is no target $target" ;;
esac
