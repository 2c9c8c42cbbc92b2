#!/usr/bin/env bash
# Generations of particles: what an edit replays, seeks, bakes, dropped births and circles.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need "$lavapipe" jq

cat >scene.fx <<'END'
param room = 400
rockets = simulate(emitter(20, rate: 5, lifetime: 0.7s), obstacle(sphere(30)), rate: 32)
sparks = simulate(emitter(room, on: deaths(rockets), each: 20, speed: 30, lifetime: 1s), rate: 16)
glitter = simulate(emitter(2000, on: sparks, rate: 8, lifetime: 0.5s), rate: 16)
main = scene(size: (64, 36), fps: 16, shots: shot(4s, points(glitter, size: 20 + parent.age)))
END

# edit NAME SED-SCRIPT CLASSES: what --diff says of it, for each generation
edit() {
    sed "$2" scene.fx >"$1.fx"
    exits 1 fxc --diff scene.fx "$1.fx" --json
    equal "$(jq -r '[.simulations[] | "\(.name):\(.class)"] | join(" ")' out)" "$3"
}

edit faster 's/speed: 30/speed: 40/' 'rockets:null sparks:behaviour glitter:behaviour'
edit inherited 's/each: 20/&, inherit: 1/' 'rockets:null sparks:topology glitter:behaviour'
edit struck 's/deaths(/collisions(/' 'rockets:null sparks:topology glitter:behaviour'
edit aimed 's/rate: 8/&, heading: parent.velocity/' 'rockets:null sparks:null glitter:topology'
edit larger 's/size: 20/size: 30/' 'rockets:null sparks:null glitter:null'

fxc scene.fx
exits 0 fxplay scene.pack --digest
mv out scene.digest
equal "$(cat err)" ''
different "$(sed -n 40p scene.digest | cut -d ' ' -f 2-)" "$(sed -n 41p scene.digest | cut -d ' ' -f 2-)"
exits 0 fxplay scene.pack --frames 60,20,41,40 --expect scene.digest
VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt exits 0 fxplay scene.pack --verify --frames 40,20,21

# A late frame takes only the steps since 3s. The rockets' events from just before their checkpoint
# take a second more. An edit to the sparks keeps the rockets' files.
exits 0 fxplay scene.pack --bake --cache cache
contains err 'wrote 12 checkpoint files'
exits 0 fxplay scene.pack --frames 50 --cache cache --expect scene.digest --stats stats.json
equal "$(jq .steps stats.json)" $((32 + 7 + 4 + 4))
exits 0 fxplay faster.fx --bake --cache cache
contains err 'wrote 8 checkpoint files'

fxc scene.fx -D room=10 -o tight.pack
exits 0 fxplay tight.pack --frames 60 --digest
contains err "warning: births past an emitter's \`count\` were dropped"

sed 's/rate: 5,/on: deaths(glitter),/' scene.fx >circle.fx
exits 1 fxc --check circle.fx
contains err 'rockets -> glitter -> sparks -> rockets'
