#!/usr/bin/env bash
# The tools on a simulation that reads another: hashes, --diff, --verify and --bake.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need "$lavapipe" jq

cat >scene.fx <<'END'
leader = simulate(from: emitter(count: 3), forces: [force((0, keys(2s: 1, 3s: 5), 0))], rate: 32)
follower = simulate(
    from: emitter(count: 20),
    forces: [force(4 * (leader.shown[0].position - particle.position))],
    rate: 16,
)
main = scene(size: (32, 18), fps: 16, shots: [shot(duration: 4s, layers: [points(follower)])])
END

# edit NAME SED-SCRIPT CLASSES SIMULATIONS: what --diff says of it
edit() {
    sed "$2" scene.fx >"$1.fx"
    exits 1 fxc --diff scene.fx "$1.fx" --json
    equal "$(jq -r '.classes | join(" ")' out)" "$3"
    equal "$(jq -c '[.simulations[] | [.name, .class, .step, .scene_time]]' out)" "$4"
}

# Step 66 is the first to begin after the key at 2s, and the follower's step 33 ends with it.
edit upstream 's/3s: 5/3s: 6/' behaviour \
    '[["leader","behaviour",66,2.0625],["follower","behaviour",33,2.0625]]'
edit downstream 's/4 \*/5 */' behaviour \
    '[["leader",null,null,null],["follower","behaviour",1,0.0625]]'
edit recoded 's/forces: \[force(4/forces: [drag(1), force(4/' 'topology behaviour' \
    '[["leader",null,null,null],["follower","topology",0,0]]'
edit shown 's/points(follower)/points(leader), &/' appearance \
    '[["leader",null,null,null],["follower",null,null,null]]'

# A frame is sampled a little after its start, so it shows the step after its own.
for name in scene upstream downstream; do
    fxc "$name.fx"
    fxplay "$name.pack" --digest --stats stats.json >"$name.digest"
    equal "$(jq .steps stats.json)" $((129 + 65))
done
equal "$(head -n 32 scene.digest | tail -n 1)" "$(head -n 32 upstream.digest | tail -n 1)"
different "$(tail -n 1 scene.digest)" "$(tail -n 1 upstream.digest)"
VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt exits 0 fxplay scene.pack --verify --frames 40,20,21

# bakes NAME FILES: then a late frame takes only the steps since 3s
bakes() {
    exits 0 fxplay "$1.pack" --bake --cache cache
    contains err "wrote $2 checkpoint files"
    exits 0 fxplay "$1.pack" --frames 50 --cache cache --expect "$1.digest" --stats stats.json
    equal "$(jq .steps stats.json)" $((7 + 4))
}

bakes scene 8
exits 0 fxplay downstream.pack --frames 50 --cache cache --expect downstream.digest
contains err 'ignoring 4 stale checkpoint files'
bakes downstream 4
bakes upstream 4
