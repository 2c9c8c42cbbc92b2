#!/usr/bin/env bash
# Half an hour of stereo, played and followed, compiles and plays in little memory.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need ffmpeg sox
need_plain_memory

# Half a minute, over and over: a tone and then silence.
sox -R -n -r 44100 -c 2 -b 16 part.wav synth 15 pinknoise sine 440 vol 0.5 pad 0 15
ffmpeg -nostdin -v error -i part.wav part.mp3 part.m4a
for form in wav mp3 m4a; do
    ffmpeg -nostdin -v error -stream_loop 59 -i part.$form -c copy long.$form
done
ffmpeg -nostdin -v error -i long.wav -compression_level 0 long.flac

for form in wav flac mp3 m4a; do
    cat >scene.fx <<END
track = audio("long.$form")
level = loudness(track, smoothing: 1s)
main = scene(size: (16, 16), fps: 1, audio: track, shots: shot(1800s, background: color(level)))
END
    rm -f "$scratch"/cache/fxc/*
    XDG_CACHE_HOME=$scratch/cache fits 200 fxc scene.fx --cpu none
    fxc scene.pack -o built.pack
    fits 200 fxplay built.pack --device cpu --frames 1778,1795 --codec ffv1 -o end.mkv
    near "$(ffmpeg -v error -i end.mkv -vf scale=1:1 -pix_fmt gray -f rawvideo - | od -An -tu1)" "250 0" 10
    rm "long.$form"
done
