#!/usr/bin/env bash
# A frame of feedback is the same played through, after a seek, from a bake, in a chunk and in
# bands. An edit replays only the simulations that read what it changes.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need "$lavapipe" jq

cp "$FX_SOURCE/tests/pins/assets/reel.gif" .
cat >scene.fx <<'END'
param tint = 0.5
swarm = simulate(emitter(40, size: 90, speed: 50), vortex(), rate: 8)
streaks = feedback((48, 27), fn(before) => [
    shader(sample(before, mix(pixel.uv, 0.5, 0.02)), opacity: 0.97),
    points(swarm, 90, color: (1, tint, 0)),
    label("fx", (time * 200, 0), 300),
    picture(video("reel.gif"), (0, 800), (300, 0)),
], rate: 16, camera: orbit(250))
echo = feedback((20, 20), fn(before) => [
    picture(before, opacity: 0.9),
    picture(streaks, (time * 100, 300), (500, 0)),
], rate: 4)
main = scene(size: (40, 23), fps: 4, shots: [
    shot(2s, picture(streaks)),
    shot(2s, clip(picture(streaks), at: scene_time)),
    shot(2s, [picture(echo), clip(picture(streaks, 0, 400), start: 2s, speed: -1)],
        transition: .crossfade, outgoing: .live),
])
END
fxc scene.fx

play() {
    exits 0 fxplay scene.pack --device cpu --shutter 0 --stats stats.json "$@"
}
play --digest
mv out scene.digest
equal "$(cut -d' ' -f3 scene.digest | sort -u | wc -l)" 24

# The shots that show only `streaks` make each of its steps, from 0, and each of the swarm's once.
play --frames 0-15 --expect scene.digest
equal "$(jq .steps stats.json)" $((61 + 31))
for frames in 23 17 9 22,3,18,12; do
    play --frames $frames --expect scene.digest
done
play --fragment-rows 5 --expect scene.digest
for chunk in 0 1 2; do
    play --chunk $chunk/3 --digest
    cat out
done >chunks.digest
cmp chunks.digest scene.digest
VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt exits 0 fxplay scene.pack --verify --frames 17,5

# A baked frame takes under a second of steps.
play --bake --cache cache
play --cache cache --frames 14 --expect scene.digest
equal "$(jq '.steps < 16 + 8' stats.json)" true
play --cache cache --frames 21,16 --expect scene.digest

# A colour in feedback is behaviour, so its checkpoints must not outlive an edit to it.
play --set tint=0.1 --frames 14 --digest
mv out tinted.digest
different "$(cat tinted.digest)" "$(grep '^14 ' scene.digest)"
play --set tint=0.1 --frames 14 --cache cache --expect tinted.digest
contains err 'stale checkpoint'

# edit SED-SCRIPT CLASSES: of the swarm, `streaks` and `echo`
edit() {
    sed "$1" scene.fx >edited.fx
    exits 1 fxc --diff scene.fx edited.fx --json
    equal "$(jq -r '[.simulations[] | .class // "same"] | join(" ")' out)" "$2"
}
edit 's/speed: 50/speed: 40/' 'behaviour behaviour behaviour'
edit 's/0\.02/0.03/' 'same behaviour behaviour'
edit 's/opacity: 0\.9)/opacity: 0.8)/' 'same same behaviour'
edit 's/0, 400/0, 500/' 'same same same'
