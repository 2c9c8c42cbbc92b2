#!/usr/bin/env bash
# A discrete GPU is chosen before an integrated one, wherever the loader lists it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe" jq

use_loaders posing
for copy in a b c d; do
    cp "$lavapipe" "$copy.json"
done
export GALLIVM_PERF=nopt
export VK_DRIVER_FILES=$PWD/a.json:$PWD/b.json:$PWD/c.json:$PWD/d.json

echo 'squares = map(4, fn(i) => i * i)
main = scene(shots: [shot(duration: 1s)])' >scene.fx
fxc -w scene.fx --cpu none

# chosen TYPES OPTION...
chosen() {
    FX_DEVICE_TYPES=$1 fxplay scene.pack --dump squares --stats stats.json "${@:2}" >values
    equal "$(xargs <values)" 'value 0 1 4 9'
    jq -r .device stats.json
}
equal "$(chosen 1422)" 'vulkan:0 (discrete 2)'
equal "$(chosen 1422 --device vulkan)" 'vulkan:0 (discrete 2)'
equal "$(chosen 1422 --device vulkan:2)" 'vulkan:2 (integrated 0)'
equal "$(chosen 4314)" 'vulkan:0 (integrated 2)'

# bench/gpu takes the first GPU of this list.
equal "$(FX_DEVICE_TYPES=1422 fxplay --devices | grep -o '[a-z]* [0-3]\b' | xargs)" \
    'discrete 2 discrete 3 integrated 0 processor 1'
