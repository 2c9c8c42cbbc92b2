#!/usr/bin/env bash
# The self-test refuses a driver that miscompiles branches, loops, atomics, sorts or scans.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe" jq

echo 'squares = map(4, fn(i) => i * i)
main = scene(shots: [shot(duration: 1s)])' >scene.fx
fxc -w scene.fx
use_loaders miscompiling posing
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt LP_NUM_THREADS=0
play=(fxplay scene.pack --dump squares --stats stats.json)

# refused FAULT PATTERN: of the first checks that fail
refused() {
    FX_FAULT=$1 refuses 3 "fails the self-test in $2.*--inexact" "${play[@]}" --device vulkan
}

# The shaders for software drivers.
refused shader_barriers 'a scan \('
refused shader_shifts 'a sort \('

export FX_DEVICE_TYPES=2
exits 0 "${play[@]}"
equal "$(jq -r .device stats.json)" 'vulkan:0 (discrete 0)'

refused arms '.*branches \(case'
refused stops 'exits from loops \(case'
refused phis 'loops \(case'
refused lowest_bit 'shared loops \(case'
refused atomic_add 'atomic addition \(case'
refused atomic_smin 'atomic signed minimum \(case'
refused atomic_smax 'atomic signed maximum \(case'
refused atomic_umin 'atomic unsigned minimum \(case'
refused atomic_umax 'atomic unsigned maximum \(case'
refused shader_barriers 'a (scan|sort) \('
refused shader_shifts 'a sort \('

# Such a GPU is passed over, unless it is accepted.
export FX_FAULT=shader_shifts
exits 0 "${play[@]}"
contains stats.json '"device":\s*"cpu'
exits 0 "${play[@]}" --inexact
equal "$(jq -r .device stats.json)" 'vulkan:0 (discrete 0)'
