#!/usr/bin/env bash
# Bakes that are killed, that race, and that fill the disk never leave a cache that misleads.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

fxc "$FX_SOURCE/tests/seeking/scene.fx" -o scene.pack -D length=300
frames=3-4799:97
fxplay scene.pack --frames "$frames" --digest >straight
exits 0 fxplay scene.pack --bake --cache whole
files=$(find whole -type f | wc -l)
equal "$files" 600

# Each file is the one that a lone bake wrote, and the frames are right with no word of damage.
check() {
    equal "$(diff -r -x '*.part' "$1" whole | sed '/^Only in whole/d' || true)" ""
    exits 0 fxplay scene.pack --cache "$1" --frames "$frames" --expect straight
    equal "$(cat err)" ""
}

# Each is killed a moment after a random file appears: this bake spends most of its time writing.
RANDOM=6
mapfile -t names < <(ls whole)
cut_short=0
for round in {1..12}; do
    mkdir "killed$round"
    awaited=killed$round/${names[RANDOM % 300]}
    fxplay scene.pack --bake --cache "killed$round" --threads 1 2>/dev/null &
    deadline=$((SECONDS + 60))
    until [[ -e $awaited ]] || ((SECONDS > deadline)); do sleep 0.001; done
    kill -KILL $! 2>/dev/null || true
    wait $! 2>/dev/null || cut_short=$((cut_short + 1))
    check "killed$round"
done
((cut_short > 0)) || fail "every bake finished before it was killed"

# A bake goes on from where another stopped.
kept=$(find killed1 -type f ! -name '*.part' | wc -l)
exits 0 fxplay scene.pack --bake --cache killed1 --stats stats.json
equal "$(jq .cache.written stats.json)" $((files - kept))
diff -r -x '*.part' killed1 whole

bakers=()
for round in {1..4}; do
    fxplay scene.pack --bake --cache shared --threads 1 2>"baker$round" &
    bakers+=($!)
done
fxplay scene.pack --cache shared --frames "$frames" --expect straight >/dev/null 2>reader
for baker in "${bakers[@]}"; do wait "$baker"; done
equal "$(sed -En '/damaged|stale/p' baker? reader)" ""
diff -r shared whole

# Where a small file system cannot be mounted, a limit on a file's size stands in for it.
mkdir small
if unshare -rm mount -t tmpfs -o size=200k none small 2>/dev/null; then
    # shellcheck disable=SC2016 # the inner shell expands these
    exits 3 unshare -rm sh -c 'mount -t tmpfs -o size=200k none small
        fxplay scene.pack --bake --cache small; status=$?; cp -r small full; exit $status'
    contains err 'No space left on device. The [0-9]+ written before it can be used'
else
    exits 0 fxplay scene.pack --bake --cache full --frames 0-399
    (ulimit -f 1 && exits 3 fxplay scene.pack --bake --cache full)
    contains err 'File too large'
fi
check full
equal "$(find full -name '*.part')" ""
exits 0 fxplay scene.pack --cache full --frames 200 --expect <(fxplay scene.pack --frames 200 --digest) \
    --stats stats.json
equal "$(jq .steps stats.json)" 10
