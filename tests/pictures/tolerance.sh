#!/usr/bin/env bash
# The comparison of pictures passes a change of bits, and fails a change of looks.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pictures/pictures.sh
source "$FX_SOURCE/tests/pictures/pictures.sh"

# A flock, seconds after its start, and thin lines on a dark ground.
original=$FX_SOURCE/examples/technical_network.fx
take_picture "$original"
mv picture.png reference.png
state=$(fxplay picture.pack --digest --frames 0 --size 8x8 | tail -n 1 | cut -d' ' -f2)

edited() {
    sed -E "$1" "$original" >technical_network.fx
    ! cmp -s "$original" technical_network.fx || fail "$1 edits nothing"
    take_picture technical_network.fx -w
}

edited 's/cohesion: 1.5,/cohesion: 1.5000001,/; s/strength: 14\)/strength: 14.000001)/'
different "$(fxplay picture.pack --digest --frames 0 --size 8x8 | tail -n 1 | cut -d' ' -f2)" "$state"
looks_alike picture.png reference.png || fail "a change of the last bit fails"

convert -seed 1 reference.png -fx 'u + (floor(3 * rand()) - 1) / 255' PNG24:dithered.png
different "$(identify -format %# dithered.png)" "$(identify -format %# reference.png)"
looks_alike dithered.png reference.png || fail "another dither fails"

for edit in 's/curves\(tracks, /&enabled: false, /' 's/#38b8ff/#38a0ff/' \
    's/^main = scene\(/&exposure: 1.2,/' 's/-32deg/-31deg/'; do
    edited "$edit"
    ! looks_alike picture.png reference.png || fail "$edit passes"
done
