#!/usr/bin/env bash
# --chunk, --skip-existing, --missing and --encode.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"

# missing LIST OPTION...
missing() {
    exits $((${#1} > 0)) play --missing "${@:2}"
    equal "$(cat out)" "$1"
}

chunk() {
    play --plan "$@" | sed -E 's/.*"frame": ([0-9]+).*/\1/' | xargs
}
equal "$(for i in 0 1 2 3 4 5 6; do chunk --chunk $i/7; done | xargs)" "$(seq 0 59 | xargs)"
equal "$(chunk --frames 0-3,10-30:5 --chunk 1/2)" "10 15 20 25 30"
exits 0 play -o 'none##.png' --frames 0-1 --chunk 0/3
exits 0 play -o none.mp4 --frames 0-1 --chunk 0/3 --encode 'none##.png'
equal "$(find . -name 'none*')" ""
refuses 2 'I from 0 to N - 1' play -o 'a##.png' --chunk 3/3
refuses 2 'every chunk would write a.png' play -o a.png --chunk 0/3
exits 0 play -o part.mkv --chunk 1/3
contains err 'only this chunk, frames 20 to 39'
missing '' -o part.mkv --frames 20-39

mkdir whole parts
exits 0 play -o 'whole/##.png'
contains <(tail -n 1 err) '^fxplay: progress 100%, frame 60 of 60$'
equal "$(tr -d '\n[:print:]' <err)$(cat out)" ""
missing 0-59 -o 'parts/##.png'
for i in 2 0; do
    play -o 'parts/##.png' --chunk $i/3
done
missing 20-39 -o 'parts/##.png'
refuses 1 'frames 20-39 are missing' play --encode 'parts/##.png' -o film.mp4

# Cut short, changed in the middle, another frame, other settings, and another pack.
truncate -s -1 parts/01.png
printf x | dd of=parts/03.png bs=1 seek=400 conv=notrunc status=none
cp parts/04.png parts/05.png
play -o 'parts/##.png' --frames 7 --set active=0.5
sed 's/strength: 60/strength: 61/' reel.fx >other.fx
fxplay other.fx -o 'parts/##.png' --frames 9
missing 1-9:2,20-39 -o 'parts/##.png'
refuses 1 'frames 1,3 are damaged; frames 5-9:2 are from another pack or other settings' \
    play --encode 'parts/##.png' -o film.mp4
before=$(identities parts/0[02468].png parts/[145]?.png)
exits 0 play -o 'parts/##.png' --skip-existing
contains err 'has 35 of 60 frames already'
equal "$(identities parts/0[02468].png parts/[145]?.png)" "$before"
diff -r whole parts

# What reaches the pixels is noticed, and nothing else.
for option in --size=32x18 --fps=30 --motion-blur=2 --shutter=0 --alpha --codec=png16 \
    --set=backdrop=#000000; do
    missing 0-9 -o 'parts/##.png' --frames 0-9 "$option"
done
missing '' -o 'parts/##.png' --threads 1 --set active=1 --size 64x36
sed '1 i // A comment.' reel.fx >other.fx
fxc other.fx --cpu none
# With nothing to render, no device is opened.
exits 0 fxplay other.pack --device vulkan -o 'parts/##.png' --skip-existing

for name in film.mp4 film.mkv film.gif; do
    options=(--frames '10-19,25-35')
    play -o direct-$name "${options[@]}"
    play -o $name "${options[@]}" --encode 'parts/##.png'
    cmp direct-$name $name
    missing '' -o $name "${options[@]}"
    missing 10-19 -o $name --frames 10-19
    truncate -s $(($(stat -c %s $name) * 3 / 4)) $name
    missing 10-19,25-35 -o $name "${options[@]}"
done
before=$(identities direct-film.mp4)
play -o direct-film.mp4 "${options[@]}" --skip-existing
equal "$(identities direct-film.mp4)" "$before"
missing 10-19,25-35 -o direct-film.mp4 "${options[@]}" --quality 30
refuses 2 'numbered PNG or EXR files' play --encode 'parts/##.tif' -o film.mp4
refuses 2 'makes a video' play --encode 'parts/##.png' -o 'copy##.png'
refuses 2 '--skip-existing and --verify' play -o 'parts/##.png' --skip-existing --verify
refuses 2 '--skip-existing and --expect' play -o 'parts/##.png' --skip-existing --expect listing
refuses 2 '--encode and --digest' play --encode 'parts/##.png' -o film.mp4 --digest

# Frames that another program has graded carry no stamp, and may be of any kind.
need ffmpeg
mkdir graded
ffmpeg -nostdin -v error -i 'parts/%02d.png' -vf negate -pix_fmt gray16be -frames 3 \
    -start_number 0 'graded/%02d.png'
play --encode 'graded/##.png' --frames 0-2 -o graded.mkv
near "$(pixels graded.mkv rgb24 u1 | awk 'NR % 3 == 1' | xargs)" \
    "$(pixels 'graded/%02d.png' gray16le u2 | awk '{ print $1 / 257 }' | xargs)" 0.97 # dithered
# A palette's clear entry, which FFmpeg makes green, lies over black too.
ffmpeg -nostdin -v error -i parts/00.png \
    -lavfi 'format=rgba,lutrgb=a=0,split[a][b];[a]palettegen[p];[b][p]paletteuse' graded/03.png
play --encode 'graded/##.png' --frames 3 -o clear.mkv
equal "$(pixels clear.mkv rgb24 u1 | sort -u | xargs)" 0
no_temporaries
