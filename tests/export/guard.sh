#!/usr/bin/env bash
# No output replaces a scene, an import, an asset, an input or another output.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg

mkdir -p show/art library elsewhere renders
ffmpeg -nostdin -v error -f lavfi -i testsrc=s=32x18:d=0.2 -pix_fmt yuv420p show/footage.mp4
ffmpeg -nostdin -v error -f lavfi -i testsrc=s=8x8 -frames 1 library/badge.png
play --frames 3 -o show/plate.png
play --frames 4 -o show/art/02.png
printf 'mtllib shape.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n' >show/shape.obj
printf 'newmtl a\nmap_Kd skin.png\n' >show/shape.mtl
cp library/badge.png show/skin.png
cp library/badge.png show/spare.png
echo skin >>show/skin.png
echo spare >>show/spare.png
echo 'length = 1s' >show/timing.fx
echo 'drift = 5' >show/extra.txt
cat >show/show.fx <<'END'
import "timing.fx"
import "extra.txt"
stills = [image("plate.png"), image("art/02.png"), image("badge.png"), model("shape.obj")]
param pick: .plate | .spare = .plate
chosen = pick == .plate ? image("plate.png") : image("spare.png")
slate = label("slate.png")
dust = simulate(emitter(count: 4))
main = scene(size: (32, 18), shots: shot(length, picture(video("footage.mp4"))))
END
fxc -w show/show.fx -I library
cp show/show.pack elsewhere/moved.pack
fxplay show/show.pack --frames 0-3 --record show/show.fxt
ln -s show/footage.mp4 soft.mp4
ln -s show/show.fx soft.json
ln -s show alias
ln show/footage.mp4 hard.mp4

# kept COMMAND...: it is refused, and no file is made or changed
kept() {
    local before
    before=$(files)
    refuses 2 'would overwrite the input' "$@"
    equal "$(files)" "$before"
}
files() {
    find "$scratch" -type f ! -name out ! -name err -printf '%i %T@ %s %p\n' | sort
}

# A label's text names no file.
fxplay show/show.pack -o show/slate.png
fxplay show/show.pack -o show/slate.png
kept fxc -w show/show.fx -I library -o show/spare.png

for film in 'show/show.fx -I library' show/show.pack elsewhere/moved.pack; do
    read -ra words <<<"fxplay $film"
    for name in show/footage.mp4 soft.mp4 hard.mp4 "$PWD/alias/../show//footage.mp4" show/plate.png \
        library/badge.png 'show/art/##.png' show/spare.png show/skin.png; do
        kept "${words[@]}" -o "$name"
    done
    kept "${words[@]}" --record show/show.fx
    kept "${words[@]}" --record show/extra.txt
    kept "${words[@]}" --stats soft.json
    kept "${words[@]}" --bake --cache cache --stats show/shape.obj
done
kept fxplay show/show.pack --record show/timing.fx
kept fxplay show/show.pack -o show/footage.mp4 --skip-existing
kept fxplay show/show.pack -o show/footage.mp4 --encode 'renders/##.png'
kept fxfarm show/show.pack -o show/footage.mp4 --chunks 2 --dry-run
kept fxfarm show/show.pack -o 'show/art/##.png' --chunks 2 --dry-run
ln -s ../show/plate.png renders/a.0001.depth.exr
kept fxplay show/show.pack -o renders/a.mkv --passes depth
rm renders/a.0001.depth.exr

compile=(fxc -w show/show.fx -I library)
kept "${compile[@]}" -o soft.mp4
kept "${compile[@]}" --emit dot -o show/extra.txt
kept "${compile[@]}" -o new.pack -MF library/badge.png
kept "${compile[@]}" -o reel.fx
kept fxc elsewhere/moved.pack -o show/footage.mp4
kept fxc elsewhere/moved.pack --emit c -o show/timing.fx
kept fxc --ops -o soft.json
kept fxc --builtin -o show/show.fx

kept fxtrack export show/show.fxt -o show/footage.mp4
ln -s show/show.fxt dust2.csv
kept fxtrack export show/show.fxt -o 'dust%d.csv'
fxtrack export show/show.fxt -o 'dust%d.csv' --frames 1-3:2
fxtrack dump show/show.fxt | fxtrack export /dev/stdin -o elsewhere/copy.fxt
cmp show/show.fxt elsewhere/copy.fxt
kept fxtrack export elsewhere/copy.fxt -o hard.mp4

# Earlier outputs are replaced, even with an asset's name or its bytes.
cp show/plate.png renders/original.png
for name in renders/footage.mp4 renders/plate.png renders/original.png show/film.mp4; do
    fxplay show/show.pack --frames 0 -o "$name"
    before=$(identities "$name")
    fxplay show/show.pack --frames 1 -o "$name"
    different "$(identities "$name")" "$before"
done
fxplay elsewhere/moved.pack --frames 0 -o renders/footage.mp4
fxplay show/show.pack --frames 0 --record /dev/null --stats /dev/null
fxplay show/show.pack --frames 0-3 --record /dev/stdout | cmp - show/show.fxt

# Assets that have been edited, rendered again or renamed since the pack was made.
play --frames 40 -o show/plate.png
play --frames 41 -o show/art/02.png
echo >>library/badge.png
mv show/footage.mp4 renders/renamed.mp4
for pack in show/show.pack elsewhere/moved.pack; do
    for name in show/plate.png show/art/02.png library/badge.png renders/renamed.mp4; do
        kept fxplay $pack -o $name
    done
done
mv renders/renamed.mp4 show/footage.mp4

# A pack is the same from any folder and with any line ends, and names no folder of fxc's.
fxc -w show/show.fx -I library --cpu none -o here.pack
cp -r show library elsewhere
sed -i 's/$/\r/' elsewhere/show/{*.fx,extra.txt,shape.obj}
fxc -w "$PWD/elsewhere/show/show.fx" -I "$PWD/elsewhere/library" --cpu none -o there.pack
cmp here.pack there.pack

# A scene need not be named .fx, and a model in another folder is an earlier output.
mkdir plain
fxtrack export show/show.fxt -o plain/dust.glb
printf '%s\n' '// For fxc and fxtrack.' '_cloud = model("dust.glb")' \
    'main = scene(size: (32, 18), shots: shot(1s))' >plain/scene
fxc plain/scene
fxplay plain/scene.pack --record elsewhere/plain.fxt --frames 0
kept fxplay plain/scene.pack --stats plain/scene
kept fxtrack export elsewhere/plain.fxt -o plain/dust.glb
for _ in first again; do
    fxtrack export elsewhere/plain.fxt -o renders/dust.glb
done

# A run's own inputs, and its outputs among themselves.
play --frames 0-1 -o 'renders/#.png' --digest >listing
ln -s listing listing.png
ln -s renders/1.png frame.mkv
ln -s reel.pack pack.fxt
kept play --expect listing -o listing.png
kept play --frames 0-1 --encode 'renders/#.png' -o frame.mkv
kept play --record pack.fxt
ln -s absent.json ahead.fxt
refuses 2 '--stats and --record both name' play --record ahead.fxt --stats ./absent.json
refuses 2 '--stats and -o both name' play -o 'new##.png' --stats alias/../new07.png
refuses 2 '--stats and --passes both name' play -o new.mkv --passes id --stats new.0009.id.exr
refuses 2 'both name' fxc reel.fx -o new.pack -MF ./new.pack
ln -sf 0.png renders/1.png
refuses 2 'would write .*/renders/0.png twice' play --frames 0-1 -o 'renders/#.png'
equal "$(find . -name 'new*' -o -name absent.json)" ""
no_temporaries
