#!/usr/bin/env bash
# A film played as on a GPU has no hazard: within a submission, between two, or with the host. The
# checks of barriers fail once they are spoilt.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe"

# The steps between two frames fill several submissions, and so do the iterations of the repeat.
cat >scene.fx <<'END'
swarm = simulate(from: emitter(count: 200, size: 20), forces: [flock()])
fn counted(before) {
    let count = map(1, fn(i) => before.count[i] + 1)
    return record(count: count, stop: map(1, fn(i) => count[i] == 250))
}
tally = repeat(300, record(count: map(1, fn(i) => i), stop: map(1, fn(i) => i > 0)), counted).count
main = scene(shots: [shot(10s, [points(swarm)])])
END
fxc -w scene.fx
film=(fxplay scene.pack --size 32x18 --frames '0-3,40-42' --digest)
"${film[@]}" --device cpu >expected

# Taken for a discrete GPU, lavapipe is not waited for after each kernel that has a loop.
export VK_DRIVER_FILES=$lavapipe FX_DEVICE_TYPES=2 LP_NUM_THREADS=0
film+=(--device vulkan)
tally=(fxplay scene.pack --dump tally --device vulkan)

plays_right() {
    exits 0 "${film[@]}"
    diff expected out
    exits 0 "${tally[@]}"
    equal "$(xargs <out)" 'value 250'
}

use_loaders pacing posing
FX_PACE=late plays_right
FX_PACE=early plays_right

use_validation
use_loaders watching posing
plays_right
was_validated

use_loaders careless watching posing
FX_DROP_OUTER=1 exits 0 "${film[@]}"
contains out 'SYNC-HAZARD.*vkQueueSubmit: Hazard'
# Shaders' reads and writes, and transfers' reads and writes.
for access in 0x20 0x40 0x800 0x1000; do
    FX_DROP_ACCESS=$access exits 0 "${film[@]}"
    contains out 'SYNC-HAZARD-.*-AFTER-WRITE'
done
FX_DROP_ACCESS=0x2000 exits 0 "${tally[@]}"
contains out SYNC-HAZARD-HOST-READ
