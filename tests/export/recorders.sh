#!/usr/bin/env bash
# A recording has one writer, and outlives a run that fails before it has a frame.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
need jq

play --frames 0-4 --record first.fxt
cp first.fxt take.fxt
ln take.fxt backup.fxt
ln -s take.fxt link.fxt

refuses 3 '' fxplay reel.pack --device vulkan --record take.fxt
refuses 3 'cannot write absent/a.png' play --record take.fxt -o absent/a.png
play --frames 1 --digest | sed 's/^1 /0 /' >listing
refuses 1 'frame 0' play --record take.fxt --expect listing
cmp take.fxt first.fxt
refuses 3 '' fxplay reel.pack --device vulkan --record new.fxt
[[ ! -e new.fxt ]] || fail "a run that recorded nothing left a file"

for name in take.fxt new.fxt; do
    under_way fxplay reel.pack --device cpu --set length=3600s --digest --record $name
    ln -sf $name link.fxt
    refuses 3 'another run is recording' play --fps 50 --record $name
    refuses 3 'another run is recording' play --fps 50 --record link.fxt
    refuses 3 'another run is recording' fxtrack export first.fxt -o $name
    stop_by KILL
    fxtrack info $name >out 2>err
    equal "$(jq -c '[.complete, .first_frame, .last_frame >= 38]' out)" '[false,0,true]'
    play --frames 0-4 --record $name
    cmp $name first.fxt
done
cmp backup.fxt first.fxt

# Whichever of several that start together come through, the file is all of one of them.
for last in 40 45 50 55; do
    fxplay reel.pack --device cpu --frames 0-$last --record race.fxt 2>"$last.err" &
done
wait
equal "$(cat ./??.err | sed '/another run is recording/d')" ""
play --frames "0-$(fxtrack info race.fxt | jq .last_frame)" --record alone.fxt
cmp race.fxt alone.fxt
no_temporaries
