#!/usr/bin/env bash
# What a compositor gets: alpha, 16 bits, linear EXR and passes.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg ffprobe exrheader exrmakepreview exrmaketiled "$lavapipe"

# These give a line for each pixel.
straight() {
    case $1 in
    *16.png | *.mov) pixels "$1" rgba64le u2 ;;
    *) pixels "$1" rgba u1 | awk '{ print $1 * 257 }' ;; # FFmpeg's own widening is not exact
    esac | paste - - - -
}
planes() {
    pixels "$1" "$2" f4 | pr -t -s -l 1000000 "-$3"
}

# worst EXPRESSION FILE...: the largest size that it has over the files' lines, side by side
worst() {
    paste "${@:2}" | awk '
        function light(v) { v /= 65535; return v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ^ 2.4 }
        function clip(v) { return v < 1 ? v : 1 }
        { size = '"$1"'; if (size * size > most * most) most = size }
        END { print NR == 64 * 36 ? most + 0 : "lines: " NR }'
}

# The first shot is a glow that only adds light. On black, it is what any compositing must give.
frame=(--frames 20)
play "${frame[@]}" --set backdrop=#000000 --codec png16 -o black16.png
equal "$(ffprobe -v error -show_entries stream=pix_fmt -of csv=p=0 black16.png)" rgb48be
straight black16.png >black
(($(cut -f1 black | sort -u | wc -l) > 256)) || fail "16 bits hold no more levels than 8"

# survives FILE COLOUR-TOLERANCE ALPHA-TOLERANCE [OPTION]...
survives() {
    play "${frame[@]}" --linear-alpha -o "$1" "${@:4}"
    straight "$1" >layer
    # shellcheck disable=SC2016 # these are awk's
    {
        near "$(worst 'light($1) * $4 / 65535 - light($5)' layer black)" 0 "$2"
        near "$(worst 'NR == 1 ? $4 / 65535 : 0' layer)" 0 0.005 # the corner is empty
        near "$(worst '$4 / 65535 - light($5)' layer black)" 0 "$3" # and it hides no more than it must
    }
}
survives 16.png 0.0001 0.0001 --codec png16
survives 8.png 0.005 0.005
survives ffv1.mkv 0.005 0.005
survives prores.mov 0.02 0.005
survives vp9.webm 0.35 0.03 --quality 100 # 4:2:0 smears the colour of specks so small
total() {
    awk '{ sum += ($1 / 65535) ^ 2.2 * $4 } END { print log(sum) }' "$1"
}
near "$(total layer)" "$(total black)" 0.15
equal "$(ffprobe -v error -show_entries stream=profile -select_streams v -of csv=p=0 prores.mov |
    tr -d ',\n')" 4444
play "${frame[@]}" --linear-alpha -o 'deep##.png' --codec png16
play "${frame[@]}" --linear-alpha -o encoded.mov --encode 'deep##.png'
cmp encoded.mov prores.mov

# is_the_glow FILE [FFMPEG-OPTION]...: to a level in 255, in red and green
is_the_glow() {
    pixels "$1" rgb24 u1 "${@:2}" | paste - - - >seen
    # shellcheck disable=SC2016
    near "$(worst '$1 - $4 / 257' seen black) $(worst '$2 - $5 / 257' seen black)" "0 0" 1.2
}
# Plain --alpha is for those that blend sRGB levels: browsers, editors, and FFmpeg's overlay.
over_black=(-lavfi 'split[a][b];[a]lutrgb=0:0:0:255[c];[c][b]overlay=format=rgb')
play "${frame[@]}" --alpha -o 'web##.png'
is_the_glow web20.png "${over_black[@]}"
exits 1 play "${frame[@]}" --linear-alpha -o 'web##.png' --missing
# What only covers, as the trails do, has one straight form.
play --frames 45 --alpha -o levels.png
play --frames 45 --linear-alpha -o light.png
equal "$(straight levels.png | cksum)" "$(straight light.png | cksum)"
# An opaque video takes transparent frames over black, but only if all of them are so.
play "${frame[@]}" -o review.mkv --encode 'web##.png'
is_the_glow review.mkv
exits 1 play "${frame[@]}" -o review.mkv --missing
play --frames 21 -o 'web##.png'
refuses 1 'frame 20 is transparent, unlike' play --frames 20-21 -o no.mkv --encode 'web##.png'

# In EXR the light is linear and premultiplied, so a glow has colour and no alpha. Planes are GBRA.
play "${frame[@]}" --alpha -o glow.exr
planes glow.exr gbrapf32le 4 >glow
# shellcheck disable=SC2016
{
    near "$(worst 'clip($3) - light($5)' glow black)" 0 0.0003
    near "$(worst 'clip($1) - light($6)' glow black)" 0 0.0003
    near "$(worst '$4' glow)" 0 0
}
exrheader glow.exr >header
contains header 'A, 16-bit floating-point'
contains header 'fxc \(type string\)'
# OpenEXR itself, unlike FFmpeg, refuses a file whose table of blocks is wrong.
exrmakepreview glow.exr preview.exr

# Videos are made from EXR too, also once another program has written it in its own way.
cp glow.exr ours20.exr
exrmaketiled -z piz glow.exr tiled20.exr
exrmultipart -combine -i glow.exr::first glow.exr::second -o parts20.exr >/dev/null
play "${frame[@]}" --linear-alpha -o 'linear##.exr'
for name in ours tiled parts linear; do
    play "${frame[@]}" -o $name.mkv --encode "$name##.exr"
    is_the_glow $name.mkv
    play "${frame[@]}" --alpha -o $name.mkv --encode "$name##.exr"
    is_the_glow $name.mkv "${over_black[@]}"
    [[ $name == parts ]] && continue # its end is in the part that is not read
    truncate -s -1 ${name}20.exr
    refuses 1 'frame 20 is damaged' play "${frame[@]}" -o no.mkv --encode "$name##.exr"
done

# Deep frames are dithered on their way to bytes. Rounding would raise none of the levels that are
# about 0.3 over a byte. The backdrop's bytes stay as they are.
play "${frame[@]}" --codec png16 -o 'opaque##.png'
play "${frame[@]}" -o 'opaque##.exr'
pixels opaque20.png rgb48le u2 >deep
for kind in png exr; do
    play "${frame[@]}" -o dithered.mkv --encode "opaque##.$kind"
    pixels dithered.mkv rgb24 u1 | paste - deep >both
    near "$(awk '$2 % 257 > 51 && $2 % 257 < 103 { n++; sum += $1 - $2 / 257 }
        END { print (n > 200 ? sum / n : "only " n) }' both)" 0 0.08
    equal "$(awk '$2 % 257 == 0 && $1 != $2 / 257' both)" ""
done

# Each pixel's depth is that of the particle that the id pass names. The camera is at z = 240.
play --fps 25 --at 0.4s --shutter 0 -o near.png --passes depth,id --pass-names aov.exr
play --dump swarm --at 0.4s | tr , ' ' >particles
paste <(planes aov.depth.exr grayf32le 1) <(planes aov.id.exr gbrpf32le 3) >probes
near "$(awk 'NR == FNR { z[$1] = $4; next }
    $4 { seen++; apart = ($1 - 240 + z[$2]) ^ 2; if (apart > most) most = apart }
    END { print (seen > 50 ? sqrt(most) : 99) }' particles probes)" 0 0.001

# The second shot's trails are its first layer.
play --frames 45 -o 'shot.##.exr' --passes depth,normal,id
equal "$(echo shot.*)" "shot.45.depth.exr shot.45.exr shot.45.id.exr shot.45.normal.exr"
contains <(exrheader shot.45.depth.exr) 'Y, 32-bit floating-point'
planes shot.45.depth.exr grayf32le 1 >depth
planes shot.45.normal.exr gbrpf32le 3 >normal
planes shot.45.id.exr gbrpf32le 3 >id
# shellcheck disable=SC2016
{
    near "$(worst '$3' id)" 1 0
    near "$(worst '$1 < 0 || $1 >= 60 || $1 != int($1) || $2' id)" 0 0
    near "$(worst '($1 < 1e38) - $4' depth id)" 0 0
    near "$(worst '$1 ^ 2 + $2 ^ 2 + $3 ^ 2 - $6' normal id)" 0 0.00001
}
(($(awk '{ print $1 }' id | sort -u | wc -l) > 3)) || fail "the trails have no ids of their own"

# A frame is there only with all its passes, each whole.
exits 0 play --frames 45 -o 'shot.##.exr' --passes depth,normal,id --missing
cp shot.45.normal.exr shot.45.id.exr
exits 1 play --frames 45 -o 'shot.##.exr' --passes id --missing
truncate -s -1 shot.45.exr
exits 1 play --frames 45 -o 'shot.##.exr' --missing

play --frames 45-46 -o 'cpu ##.mov' --alpha --passes depth
VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt exits 0 env -u XDG_RUNTIME_DIR \
    fxplay reel.pack --device vulkan --frames 45-46 -o vulkan.mov --alpha --passes depth
equal "$(messages)" "" # as on a farm's node, whose logs are searched for errors
cmp 'cpu ##.mov' vulkan.mov
cmp 'cpu ##.0046.depth.exr' vulkan.0046.depth.exr
no_temporaries
