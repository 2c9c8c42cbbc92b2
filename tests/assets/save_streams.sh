#!/usr/bin/env bash
# Fills the current folder with videos of 100 frames, 25 a second, that are hard to seek in. Beside
# each is NAME.yuv, all of its frames as the ffmpeg command decodes them from the start.
set -euo pipefail

encode() {
    ffmpeg -nostdin -v error "$@"
}

h264=(-c:v libx264 -preset fast -g 24)
encode -f lavfi -i 'testsrc2=s=96x64:r=25:d=4,format=yuv420p' -c:v ffv1 -g 12 ffv1.mkv \
    "${h264[@]}" -bf 3 closed.mp4 \
    "${h264[@]}" -bf 3 -x264-params open-gop=1:b-adapt=0 -g 22 open.mkv \
    "${h264[@]}" -bf 0 -x264-params intra-refresh=1 refresh.mp4 \
    "${h264[@]}" -bf 2 -flags +ildct+ilme fields.ts \
    -c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=22:open-gop=1 hevc.mp4 \
    -c:v libvpx-vp9 -g 24 -cpu-used 8 vp9.webm \
    -c:v libaom-av1 -g 24 -cpu-used 8 -usage realtime av1.mkv \
    -c:v mpeg2video -q 2 -bf 2 -g 15 mpeg2.mpg \
    -c:v ffvhuff huffman.avi
# Its hidden frames are packets of their own.
for pass in 1 2; do
    encode -y -i ffv1.mkv -c:v libvpx -g 40 -auto-alt-ref 1 -lag-in-frames 16 -pass $pass vp8.webm
done
# One trimmed by an edit list, as a phone does it, and one captured from between two keys.
encode -ss 0.6 -i closed.mp4 -c copy trimmed.mp4
tail -c +$((188 * 40 + 1)) fields.ts >late.ts
encode -i ffv1.mkv -vf "select='lt(n,10)+gt(n,49)'" -vsync vfr "${h264[@]}" gap.mp4

inputs=() outputs=()
for file in *.{mp4,mkv,ts,webm,mpg,avi}; do
    outputs+=(-map $((${#inputs[@]} / 2)) -vsync passthrough -f rawvideo "$file.yuv")
    inputs+=(-i "$file")
done
encode -v fatal "${inputs[@]}" "${outputs[@]}"

encode -i closed.mp4 -t 1 -vf scale=48:32 "${h264[@]}" small.ts -t 1 -output_ts_offset 1 "${h264[@]}" large.ts
cat small.ts large.ts >grows.ts
