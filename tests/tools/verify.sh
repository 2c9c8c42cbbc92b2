#!/usr/bin/env bash
# --verify passes a sound pack, and names the step and pass of a fault of one bit.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need "$lavapipe" jq
export VK_DRIVER_FILES=$lavapipe

fxc "$here/small.fx" -o sound.pack
exits 0 fxplay sound.pack --verify --frames 0-59:10 --size 64x36
contains out '^6 frames verified: .*cpu.*vulkan'
exits 0 fxplay sound.pack --verify --frames 3 --digest
equal "$(cat out)" "$(fxplay sound.pack --frames 3 --digest --device cpu)"
equal "$(fxplay sound.pack --frames 3 --digest --device vulkan:0 --inexact)" "$(cat out)"
exits 0 fxplay --devices
contains out '^vulkan:0 llvmpipe.*, software$'
equal "$(fxplay sound.pack --frames 0 --stats - | jq -r '.device[:3]')" cpu
refuses 3 'no device vulkan:5' fxplay sound.pack --device vulkan:5 --digest

# The fault: a C compiler whose kernels flip the last bit of one value as they store it. The value
# is where particle 7 is at step 30, so nothing differs before then.
x=$(fxplay sound.pack --dump swarm --at 0.5s | awk -F, '$1 == 7 { print $2 }')
cat >faulty-cc <<END
#!/bin/sh
sed 's/^#define v_store(place, count, a) (\*(place) = (a))$/#define v_store(place, count, a) \
(*(place) = (a) ^ ((a) == s_as_word($x)))/' | cc "\$@"
END
chmod +x faulty-cc
XDG_CACHE_HOME=$PWD/cache CC=$PWD/faulty-cc fxc sound.pack -o faulty.pack --cpu scalar

exits 0 fxplay faulty.pack --verify --frames 0-14
refuses 1 'step 30\b.*pass .*array .*element [0-9]+ differs' fxplay faulty.pack --verify
cat err
grep -qF "($x) on vulkan" err || fail "the sound value, $x, is not named"
mapfile -t words < <(grep -oE '0x[0-9a-f]{8}' err)
equal $((words[0] ^ words[1])) 1
pass=$(sed -E "s/.*pass '([^']*)'.*/\1/" err)
fxplay sound.pack --frames 1 --stats - | jq -r '.by_pass[] | select(.simulation) | .name' >passes
grep -qxF "$pass" passes || fail "'$pass' is no pass of the simulation: $(cat passes)"

fxplay sound.pack --digest >sound.digest
refuses 1 '^fxplay: frame 15: the state' fxplay faulty.pack --expect sound.digest
