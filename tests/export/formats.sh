#!/usr/bin/env bash
# Each kind of video as ffprobe and ffmpeg read it: tags, rate, frames, colours and sound.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg ffprobe

# streams FILE: a line for the picture, and one for the sound
streams() {
    local picture=pix_fmt,color_range,color_space,color_transfer,color_primaries,avg_frame_rate
    ffprobe -v error -count_frames -of compact=p=0:nk=1:s=, -show_entries \
        "stream=codec_name,sample_rate,channels,$picture,nb_read_frames" "file:$1" |
        sed -E '/,0\/0,/ s/,0\/0,.*//; /^$/d; s/,$//' |
        sed '/^prores/ s/,unknown,bt709/,tv,bt709/' | xargs # it has one range, and so no tag for it
}

# moments FILE: when the picture first turns white, when the sound starts, and when it ends
moments() {
    ffmpeg -nostdin -copyts -i "file:$1" -vf format=gray,showinfo \
        -af silencedetect=noise=0.1:duration=0.01 -f null - 2>&1 | awk '
        function after(key, text) { text = $0; sub(".*" key " *", "", text); return text + 0 }
        /mean:\[/ && after("mean:\\[") > 200 && !flash { flash = after("pts_time:") }
        /silence_end/ { ends[count++] = after("silence_end:") }
        END { print flash, ends[0], ends[count - 1] }'
}

bt709=tv,bt709,bt709,bt709,30000/1001,60
# Red, green and blue by BT.709's formula. BT.601 would make red 81 90 240.
bars_8='63 102 240 173 42 26 32 240 118'
bars_10='250 409 960 691 167 105 127 960 471'

# check FILE CODEC STREAMS PIXEL-FORMAT OD-TYPE BARS TOLERANCE
check() {
    play -o "$1" --codec "$2"
    equal "$(streams "$1")" "$3"
    local flash beep end
    read -r flash beep end < <(moments "$1")
    near "$flash $beep" "1.001 1.001" 0.0015
    near "$end" 2.002 0.025 # a decoder may give all of AAC's last block

    # Nothing in the bytes comes from the number of cores.
    taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" \
        fxplay reel.pack --threads 3 -o "again-$1" --codec "$2"
    cmp "$1" "again-$1"

    play -o "bars-$1" --codec "$2" --set bars=true --set active=0 --frames 0-2
    near "$(pixels "bars-$1" "$4" "$5" -vf "format=$4,crop=1:1" | xargs)" "$6" "$7"
}
check h264.mp4 h264 "h264,yuv420p,$bt709 aac,44100,2" yuv444p u1 "$bars_8" 1
check hevc.mp4 hevc "hevc,yuv420p,$bt709 aac,44100,2" yuv444p u1 "$bars_8" 2
check vp9.webm vp9 "vp9,yuv420p,$bt709 opus,48000,2" yuv444p u1 "$bars_8" 2
check prores.mov prores "prores,yuv422p10le,$bt709 pcm_s24le,44100,2" yuv444p10le u2 "$bars_10" 2
check ffv1.mkv ffv1 "ffv1,bgr0,pc,gbr,iec61966-2-1,bt709,30000/1001,60 flac,44100,2" \
    rgb24 u1 '255 0 0 0 255 0 0 0 255' 0
grep -q hvc1 hevc.mp4 || fail "Apple's players need the tag hvc1"

# Lossless means the samples of the file, and the pixels of the PNG.
sound() {
    ffmpeg -nostdin -v error -i "$1" -vn -f s16le - | cksum
}
equal "$(sound ffv1.mkv)" "$(sox beep.wav -t s16 - trim 0 88288s | cksum)"
play -o 'frames%d.png'
equal "$(pixels ffv1.mkv rgb24 x4 | cksum)" "$(pixels 'frames%d.png' rgb24 x4 | cksum)"

# Each frame has the sound that it has in the scene. Frame 30 is the sixteenth here.
play -o part.mp4 --frames 0-4,20-39
read -r flash beep _ < <(moments part.mp4)
near "$flash $beep" "0.5005 0.5005" 0.0015

# A GIF's palette is made for its picture: a fixed one would be some 10 levels off.
play -o film.gif --fps 25
equal "$(ffprobe -v error -count_frames -show_entries stream=codec_name,duration,nb_read_frames \
    -of csv=p=0 film.gif)" gif,2.000000,50
play -o twentieth.png --fps 25 --frames 20
error=$(paste <(pixels film.gif rgb24 u1 -vf 'select=eq(n\,20)' -frames 1) \
    <(pixels twentieth.png rgb24 u1) | awk '{ sum += ($1 - $2) ^ 2 } END { print sqrt(sum / NR) }')
near "$error" 0 2.5

play -o worse.mp4 --quality 20
(($(stat -c %s worse.mp4) < $(stat -c %s h264.mp4))) || fail "--quality 20 is no smaller"
play -o single.mp4 --codec hevc --frames 7
equal "$(ffprobe -v error -select_streams v -show_entries stream=start_time,duration \
    -of csv=p=0 single.mp4)" 0.000000,0.033367
for name in odd.mov odd.webm; do
    play -o $name --size 33x17 --frames 0-1
    equal "$(pixels $name gray u1 | wc -l)" $((2 * 33 * 17))
done

# Each of these is said before a device is opened, and there is no Vulkan here.
refuse() {
    refuses 2 "$1" fxplay reel.pack --device vulkan "${@:2}"
}
refuse 'HEVC needs an even.*--size 34x18' -o no.mp4 --codec hevc --size 33x17
refuse 'HEVC takes at least 16' -o no.mp4 --codec hevc --size 8x8
refuse 'H.264 has no alpha: end the name with .mov, .mkv, .webm, .png or .exr' -o no.mp4 --alpha
refuse 'ProRes 422 has no alpha: try --codec prores4444' -o no.mov --codec prores --alpha
refuse "no codec 'av1': for .mp4, --codec is h264 or hevc" -o no.mp4 --codec av1
refuse '.mp4 cannot hold ffv1: end the name with .mkv' -o no.mp4 --codec ffv1
refuse 'FFV1 has one quality' -o no.mkv --quality 50
refuse 'from 1 to 100' -o no.mp4 --quality 0
refuse 'at most 100 frames a second; try --fps 50' -o no.gif --fps 120
refuse "'albedo' is not one of depth, normal, id" -o no.png --passes depth,albedo
refuse '--codec needs -o' --codec hevc
refuses 3 'cannot write absent/no.mov.*make its folder' fxplay reel.pack --device vulkan -o absent/no.mov
equal "$(find . -name 'no.*')" ""

# A copy of libavcodec in which no encoder is named libx264.
library=$(ldd "$(command -v ffmpeg)" | awk '/libavcodec/ { print $3 }')
mkdir lesser
LC_ALL=C sed 's/libx264\x00/nothing\x00/g' "$library" >"lesser/${library##*/}"
echo precious >kept.mp4
LD_LIBRARY_PATH=lesser exits 3 play -o kept.mp4
contains <(head -n 1 err) 'no libx264 encoder; writing kept.mp4.####.png instead'
contains <(tail -n 1 err) 'kept.mp4 was not written.*--encode'
equal "$(cat kept.mp4)" precious
cmp kept.mp4.0059.png frames59.png
LD_LIBRARY_PATH=lesser refuses 3 'no libx264 encoder' play -o kept.mp4 --encode 'kept.mp4.####.png'
play -o kept.mp4 --encode 'kept.mp4.####.png'
cmp kept.mp4 h264.mp4
ln -s beep.wav other.mp4.0003.png
LD_LIBRARY_PATH=lesser refuses 2 'no libx264 encoder.*would overwrite the input beep.wav' play -o other.mp4
no_temporaries
