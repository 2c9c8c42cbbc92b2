#!/usr/bin/env bash
# Large packs that are written over while they play.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need ffmpeg sox "$lavapipe"
# shellcheck source=tests/tools/display.sh
source "$here/display.sh"
memory_in_use 50

# Two packs of one size and layout, over 16 MiB. The track pushes a particle in only one of them.
cat >scene.fx <<'END'
track = audio("track.wav")
dot = simulate(
    from: emitter(count: 1, shape: .point, speed: 0),
    forces: force((loudness(track) / 4, 0, 0)),
)
main = scene(size: (640, 360), audio: track, shots: shot(100s, points(dot, size: 100)))
END
for name in early:0:99 late:99:0; do
    IFS=: read -r name before after <<<"$name"
    sox -R -D -n -r 44100 -b 16 track.wav synth 1 sine 200 pad "$before" "$after"
    fxc scene.fx -o "$name.pack"
done

# The run waits on its pipe of digests meanwhile.
resume() {
    cat <&"$digests" >/dev/null
    wait $!
}
export_of() {
    cp early.pack live.pack
    under_way fxplay live.pack --device cpu --size 16x16 --digest "$@" 2>said
}

export_of --codec ffv1 -o film.mkv
cp late.pack live.pack
exits 1 resume
contains said 'live.pack was changed while it was being read'
[[ ! -e film.mkv ]] || fail "a video was written"

export_of
: >live.pack
exits 1 resume
contains said 'live.pack was changed while it was being read'

export_of
cp late.pack next.pack
mv next.pack live.pack
exits 0 resume

shows_frame_of() {
    [[ $(pixels 0 0 640 360 | cksum) == "$(<"$1.sum")" ]]
}
for name in early late; do
    fxplay $name.pack --device cpu --frames 60 -o frame.png
    ffmpeg -nostdin -v error -y -i frame.png -pix_fmt bgra -f rawvideo frame.raw
    words frame.raw 0 640 0 0 640 360 | cksum >$name.sum
done
different "$(<early.sum)" "$(<late.sum)"

cp early.pack live.pack
open_window live.pack --device cpu --size 640x360
xdotool key space Home
xdotool key --repeat 60 Right
eventually titled 'frame 60 of'
eventually shows_frame_of early
dd if=late.pack of=live.pack bs=32M conv=notrunc status=none
eventually shows_frame_of late
: >live.pack
xdotool key Left Right
eventually grep -q 'live.pack is not a pack' said
cp early.pack live.pack
eventually shows_frame_of early
close_window q
