#!/usr/bin/env bash
# An export gives up what it keeps for seeking once 80% of memory is in use. Its frames stay
# the same.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

sed 's/\[ribbons\]/[clip([ribbons], start: length, speed: -1)]/' \
    "$FX_SOURCE/tests/seeking/scene.fx" >backward.fx
fxc backward.fx -o backward.pack

for percent in 10 79 80; do
    memory_in_use $percent
    fxplay backward.pack --digest --stats $percent.json >$percent.digest
    cmp 10.digest $percent.digest
done
held=$(jq .seeking_bytes 10.json)
equal "$(jq .seeking_bytes 79.json)" "$held"
((held > 0 && $(jq .seeking_bytes 80.json) <= held / 2)) || fail "nothing was shed"
