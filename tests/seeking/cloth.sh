#!/usr/bin/env bash
# A cloth that lies on itself, and a rope that is tied to it, seek and bake exactly.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

cat >scene.fx <<'END'
gravity = force((0, -400, 0))
sheet = cloth(100, 12, particle.id == 0 && time < 1s, [gravity, obstacle(plane(center: (0, -70, 0)))])
cord = rope((0, 90, 0), sheet.shown[11].position, segments: 12, forces: gravity)
main = scene(size: (64, 36), fps: 16, shots: shot(3s, points(cord, size: 30)))
END

fxc scene.fx
exits 0 fxplay scene.pack --digest
mv out scene.digest
different "$(sed -n 40p scene.digest | cut -d ' ' -f 2-)" "$(sed -n 41p scene.digest | cut -d ' ' -f 2-)"
exits 0 fxplay scene.pack --frames 47,12,41,40,20 --threads 1 --expect scene.digest

# The rope keeps its first length, and does not go back to the cloth's first step for it.
exits 0 fxplay scene.pack --bake --cache cache
exits 0 fxplay scene.pack --frames 41 --cache cache --expect scene.digest --stats stats.json
equal "$(jq '.steps < 100' stats.json)" true
