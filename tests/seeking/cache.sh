#!/usr/bin/env bash
# --bake and --cache: any frames are those of a full run, whoever baked and whatever became of it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pins/pinned.sh
source "$FX_SOURCE/tests/pins/pinned.sh"
need "$lavapipe" jq

scene=$FX_SOURCE/tests/seeking/scene.fx
fxc "$scene" -o scene.pack
fxplay scene.pack --digest >scene.digest

# plays NAME FRAMES [OPTION]...: they are those of NAME.digest. Leaves the counts for `counted`.
plays() {
    exits 0 fxplay "$1.pack" --frames "$2" --expect "$1.digest" --stats stats.json "${@:3}"
}

counted() {
    equal "$(jq -c "$1" stats.json)" "$2"
}

variant() {
    fxc "$scene" -o "$1.pack" "${@:2}"
    fxplay "$1.pack" --digest >"$1.digest"
}

refuses 2 '--bake needs --cache' fxplay scene.pack --bake
refuses 2 '--bake and -o do not go' fxplay scene.pack --bake --cache c -o a.png
refuses 2 '--bake and --inexact do not go' fxplay scene.pack --bake --cache c --inexact
refuses 2 'is not a folder' fxplay scene.pack --digest --cache scene.pack
refuses 3 'cannot make the cache' fxplay scene.pack --bake --cache scene.pack/c
plays scene 40 --cache nowhere
contains err 'going on without the cache nowhere'

# What Vulkan bakes, the CPU resumes; and it would have baked the same bytes.
VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt exits 0 \
    fxplay scene.pack --device vulkan --bake --cache "a \$b/cache"
contains err 'wrote 24 checkpoint files'
mv "a \$b/cache" cache
exits 0 fxplay scene.pack --device cpu --bake --cache again
diff -r cache again

RANDOM=6
for _ in {1..12}; do
    first=$((RANDOM % 192))
    frames=$((RANDOM % 192)),$first-$((first + RANDOM % (192 - first))):$((1 + RANDOM % 40))
    plays scene "$frames"
    plays scene "$frames" --cache cache
    equal "$(cat err)" ""
done

# A late chunk takes the steps that an early one does. Frame n lies between steps n and n + 1.
plays scene 0-15 --cache cache
counted .steps 17
plays scene 176-191 --cache cache
counted '[.steps, .cache.loaded]' '[17,2]'
plays scene 176-191
counted .steps 193

exits 0 fxplay scene.pack --bake --cache cache --stats stats.json
counted '[.steps, .cache.written]' '[0,0]'
exits 0 fxplay scene.pack --bake --cache few --frames 5,70,75,150
equal "$(cd few && echo ./*.state | grep -oE '[0-9]{10}-' | xargs)" '0000000063- 0000000143-'

# The picture is no part of a key, new trails need only the state, and a late value only spoils
# what follows it.
variant tinted -D tint=0.9 -D length=11
plays tinted 170 --cache cache
counted '[.steps, .cache.stale]' '[12,0]'
variant longer -D interval=2
plays longer 170 --cache cache
counted '[.steps, .cache.loaded]' '[28,1]'
variant late -D late=90
plays late 170 --cache cache
counted '[.steps, .cache.stale]' '[76,12]'
contains err 'ignoring 12 stale checkpoint files in cache'
exits 0 fxplay scene.pack --set late=90 --cache cache --frames 170 --expect late.digest
contains err stale
exits 0 fxplay scene.pack --set late=90 --bake --cache cache --stats stats.json
counted '[.steps, .cache.written]' '[96,12]'
plays late 170 --cache cache
counted '[.steps, .cache.stale]' '[12,0]'
variant fewer -D count=40
plays fewer 0-3 --cache cache
contains err stale

# Damage is passed over for the checkpoint before, and the next bake mends it.
cp -r again hurt
printf x | dd of="$(echo hurt/*175-*.state)" bs=1 seek=300 conv=notrunc status=none
truncate -s 100 hurt/*159-*.state
cp hurt/*015-*.state "$(echo hurt/*143-*.state)"
: >"$(echo hurt/*127-*.history)"
plays scene 180 --cache hurt
counted '[.steps, .cache.damaged, .cache.stale]' '[54,4,0]'
contains err 'damaged checkpoint hurt/0000000175-.*checksum'
contains err 'damaged checkpoint hurt/0000000159-.*cut short'
contains err 'damaged checkpoint hurt/0000000143-.*not the one that its name says'
exits 0 fxplay scene.pack --bake --cache hurt
diff -r hurt again

# A liquid's solver keeps its memory in the state too.
compile_pinned puddle
fxplay puddle.pack --size 48x27 --frames 250 --digest >puddle.digest
exits 0 fxplay puddle.pack --bake --cache water
plays puddle 250 --size 48x27 --cache water
counted .steps 3
