#!/usr/bin/env bash
# Video through the tools: fxplay's own read back, films of many clips, and files that are refused.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need ffmpeg compare jq

# x265 never frees its own settings.
echo leak:libx265 >known-leaks
export LSAN_OPTIONS=suppressions=$PWD/known-leaks:print_suppressions=0

encode() {
    ffmpeg -nostdin -v error "$@"
}

# show ARGUMENTS: writes show.fx, which plays that video
show() {
    echo "main = scene(size: (96, 54), background: #404040, shots: shot(1s, picture(video($1))))" >show.fx
}

# Every kind of video that fxplay writes, with the most levels of mean error that its codec may add.
cat >own.fx <<'END'
main = scene(size: (96, 54), background: #404040, shots: shot(0.1s, [
    rect((0, 0), (960, 1080), mix(#1eb446, #e08020, time * 10)),
    rect((960, 0), (960, 1080), #ff000040),
]))
END
exits 0 fxc own.fx
exits 0 fxplay own.pack --frames 2 -o rendered.png
while read -r name most options; do
    read -ra options <<<"$options"
    exits 0 fxplay own.pack -o "$name" "${options[@]}"
    show "\"$name\""
    exits 0 fxplay show.fx --frames 2 -o read.png
    error=$(compare -metric MAE rendered.png read.png null: 2>&1 | sed -E 's/.*\((.*)\)/\1/') || :
    echo "$name: $error"
    near "$error" 0 "$(awk "BEGIN { print $most / 255 }")"
done <<'END'
h264.mp4 2
hevc.mp4 2 --codec hevc
prores.mov 1
h264.mov 2 --codec h264
ffv1.mkv 0
vp9.webm 2
own.gif 1
alpha.mov 1 --alpha
alpha.mkv 1 --alpha
alpha.webm 2 --alpha
END

# A frame made alone is the one that playing through gives, with any number of threads.
encode -f lavfi -i testsrc2=s=96x54:r=30:d=3 -c:v libx264 -pix_fmt yuv420p -g 25 -movflags +faststart clip.mp4
cat >film.fx <<'END'
reel = video("clip.mp4")
main = scene(size: (96, 54), fps: 30, shots: [
    shot(1s, picture(reel)),
    shot(1s, [picture(reel), picture(with(reel, frame: 89 - reel.frame), size: (0, 400))]),
    shot(1s, picture(video("clip.mp4", start: 2s))),
])
END
exits 0 fxc film.fx
fxplay film.pack --digest >through
equal "$(cut -d ' ' -f 3 through | sort -u | wc -l)" 90
for frame in 24 47 88; do
    equal "$(fxplay film.pack --digest --frames $frame --threads 1)" "$(grep "^$frame " through)"
done

# A clip that is hidden is not decoded.
cat >hidden.fx <<'END'
late = group(picture(video("clip.mp4")), opacity: time > 0.9 ? 1 : 0)
main = scene(size: (96, 54), fps: 30, shots: shot(1s, [picture(video("h264.mp4")), late]))
END
exits 0 fxplay hidden.fx --stats -
equal "$(jq -c '[.by_pass[] | select(.name | startswith("decode")) | .runs] | sort' out)" '[3,30]'

# The pack is all that a player needs, and the same in another folder with an empty cache.
mkdir elsewhere
show '"prores.mov"'
cp show.fx prores.mov elsewhere
exits 0 fxc show.fx --cpu none
XDG_CACHE_HOME=$PWD/empty exits 0 taskset -c 0 fxc elsewhere/show.fx --cpu none
cmp show.pack elsewhere/show.pack

# A file that is replaced is coded again.
cp alpha.mov prores.mov
exits 0 fxc show.fx --cpu none
exits 1 cmp show.pack elsewhere/show.pack

# colour SECONDS: at the middle of show.fx
colour() {
    exits 0 fxplay show.fx --fps 10 --frames "$1" -o colour.png
    convert colour.png -crop 1x1+48+27 -depth 8 rgb:- | od -An -tu1
}

# Clips that were joined keep their own matrix and range.
for part in bt601:smpte170m:tv bt709:bt709:pc; do
    IFS=: read -r matrix tag range <<<"$part"
    encode -f lavfi -i color=c=0xc83c28:s=96x54:d=0.4,format=rgb24 -pix_fmt yuv420p -colorspace "$tag" \
        -vf "scale=out_color_matrix=$matrix:out_range=$range" -color_range "$range" -c:v libx264 "$range.ts"
    echo "file $range.ts" >>parts
done
encode -f concat -i parts -c copy joined.mkv
show '"joined.mkv"'
near "$(colour 1) $(colour 6)" '200 60 40 200 60 40' 3
show '"joined.mkv", start: 0.5s'
near "$(colour 1)" '200 60 40' 3

# What is clear lends no colour to a clip that is reduced.
stripe='255*mod(X\,2)'
encode -f lavfi -i "color=s=96x54:d=0.04,format=gbrap,geq=r=$stripe:g=$stripe:b=$stripe:a=$stripe" \
    -c:v png stripes.mov
show '"stripes.mov", height: 9'
near "$(colour 0)" '192 192 192' 3

# Chapters may outlast the picture.
printf ';FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=9\ntitle=All\n' >chapters
encode -i clip.mp4 -i chapters -map_chapters 1 -c copy chapters.mp4
show '"chapters.mp4"'
exits 0 fxc show.fx --cpu none

# refused ARGUMENTS PATTERN
refused() {
    show "$1"
    rm -f show.pack
    exits 1 fxc show.fx --cpu none
    contains err "$2"
    [[ ! -e show.pack ]] || fail "a pack was left"
}

refused '"clip.mp4", start: 5s' 'it ends at 3.00 s'
encode -i clip.mp4 -c copy -cluster_time_limit 500 clip.mkv -c:v prores_ks -movflags +faststart long.mov -c:v mjpeg long.avi long.webp long.gif
for whole in clip.mp4 clip.mkv long.mov long.avi long.webp long.gif; do
    head -c $(($(stat -c %s $whole) / 2)) $whole >cut.${whole#*.}
    refused "\"cut.${whole#*.}\"" 'it is damaged or cut short'
done
refused '"cut.mkv"' 'after 1\.[0-9]+ s; .duration. can end it'
show '"cut.mkv", duration: 1s'
exits 0 fxc show.fx --cpu none
cluster=$(LC_ALL=C grep -aboP '\x1f\x43\xb6\x75' clip.mkv | cut -d : -f 1 | sed -n 3p)
cp clip.mkv hole.mkv
dd if=/dev/zero of=hole.mkv bs=1 seek="$cluster" count=40 conv=notrunc status=none
refused '"hole.mkv"' 'it is damaged'
encode -i clip.mp4 -c copy late_index.mp4
head -c 5000 late_index.mp4 >unfinished.mp4
refused '"unfinished.mp4"' 'it is damaged or cut short: it starts as QuickTime'
echo 'These are notes on the shoot.' >notes.mp4
refused '"notes.mp4"' 'it is not a video file'
LC_ALL=C sed 's/apc[nh]/brhq/' long.mov >camera_raw.mov
refused '"camera_raw.mov"' "coded as 'brhq', a form that is not read"
encode -i clip.mp4 -frames 1 -c:v ffv1 -level 3 setup.mkv
at=$(LC_ALL=C grep -aboP '\x63\xa2' setup.mkv | cut -d : -f 1 | sed -n 1p)
printf 'odd!' | dd of=setup.mkv bs=1 seek=$((at + 50)) conv=notrunc status=none
refused '"setup.mkv"' 'as ffv1 in matroska.*damaged or cut short, or of a newer form'
printf '#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nclip.mp4\n' >list.m3u8
refused '"list.m3u8"' 'it is a playlist, a form that is not read'
encode -f lavfi -i sine=d=0.1 tone.wav
refused '"tone.wav"' 'it holds no video'
encode -i clip.mp4 -frames 1 -colorspace bt2020c constant.mp4
refused '"constant.mp4"' 'its matrix is bt2020c, a form that is not read'
printf 'YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n' >vast.y4m
refused '"vast.y4m"' 'its frames are 16000 x 16000, and a video has at most'
