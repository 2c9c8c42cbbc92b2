#!/usr/bin/env bash
# What fxc says of files that are missing or broken, and what files do to a pack.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need assimp convert ffmpeg jq sox /usr/share/assimp/models
bash "$FX_SOURCE/tests/assets/save.sh" images sound models

main='main = scene(shots: shot(1s))'

# bad FUNCTION FILE PATTERN: adds a line to a scene of nothing but errors, and what it should cause
lines=0
bad() {
    lines=$((lines + 1))
    printf 'n%03d = %s("%s")\n' $lines "$1" "$2" >>bad.fx
    echo "^bad.fx:$lines:14: error: .*($3)" >>expected
}

check_bad() {
    echo "$main" >>bad.fx
    exits 1 fxc bad.fx
    while read -r pattern; do
        contains err "$pattern"
    done <expected
    equal "$(grep -c ' error: ' err)" $lines
    [[ ! -e bad.pack ]] || fail "a pack was written"
    rm bad.fx expected
    lines=0
}

for kind in image:png audio:wav model:obj; do
    : >"empty.${kind#*:}"
    echo "These words are no file of that kind." >"text.${kind#*:}"
    mkdir "folder.${kind#*:}"
    bad "${kind%:*}" "missing.${kind#*:}" 'cannot find the file'
    bad "${kind%:*}" "empty.${kind#*:}" 'it is empty'
    bad "${kind%:*}" "text.${kind#*:}" 'damaged|no faces|not a (sound|video) file'
    bad "${kind%:*}" "folder.${kind#*:}" 'Is a directory'
done
check_bad

cut_short() {
    head -c $(($(wc -c <"$2") * 2 / 3)) "$2" >"cut_$2"
    bad "$1" "cut_$2" damaged
}
convert -seed 1 -size 128x128 plasma: -write noise.png -write noise.webp -write noise.jpg \
    -interlace plane noise_progressive.jpg
for file in noise*; do cut_short image "$file"; done
for file in tones.{wav,flac,mp3,m4a}; do cut_short audio "$file"; done
for file in box.{glb,gltf} binary.fbx; do cut_short model "$file"; done
check_bad

# Assimp leaks what it has parsed of a broken text FBX.
cut_short model box.fbx
LSAN_OPTIONS=detect_leaks=0 check_bad

mkdir alone
cp box.gltf alone
printf 'v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n' >flat.obj
printf 'v 0 0 0\nf 1 2 3\n' >short.obj
printf 'ffconcat version 1.0\nfile tones.wav\n' >list.wav
truncate -s 1T huge.png
sox -n -r 500 slow.wav synth 1 sine 100
sox -n -r 8000 -c 65 wide.wav synth 0.1 sine 100
bad audio wide.wav '65 channels, and a track has 1 to 64'
bad image tones.wav 'holds no picture'
bad audio rgb.png 'holds no sound'
bad model rgb.png 'not a model file'
bad model alone/box.gltf 'box\.bin'
bad model flat.obj 'no faces with any area'
bad model short.obj damaged
bad audio list.wav 'a playlist, a form that is not read'
bad image huge.png 'under 1024 GiB'
bad audio slow.wav '500 samples a second'
bad image "file://$PWD/rgb.png" 'cannot find the file'
check_bad
contains err 'only local files are read'

# A name is an error where it is written, and is found from there.
printf '%s\n' 'name = "gone.png"' 'fn logo() => image("only_here.png")' >alone/parts.fx
cp rgb.png alone/only_here.png
printf '%s\n' 'import "alone/parts.fx"' 'a = image(name)' 'b = logo()' "$main" >named.fx
exits 1 fxc --check named.fx
equal "$(grep ' error: ' err)" 'alone/parts.fx:1:8: error: cannot find the file "gone.png"'

convert -size 4x4 xc:none clear.png
printf '%s\n' 'a = emitter(mask: image("clear.png"))' \
    'b = emitter(mask: image("rgb.png"), model: cube)' 'c = band(audio("tones.wav"), 900, 100)' "$main" >misused.fx
exits 1 fxc --check misused.fx
contains err '^misused.fx:1:.*all of it is clear or black'
contains err '^misused.fx:2:.*only one of'
contains err '^misused.fx:3:.*from 900 to 100 Hz'

# The same files give the same pack from any folder, with the track's spectrum cached or not, and
# a file named twice is in it once.
mkdir first second
cp rgb.png 'first/100% a:b.png'
cp tones.wav first/song
cp box.gltf box.bin first
cat >first/scene.fx <<END
swarm = simulate(
    from: [emitter(mask: image("100% a:b.png")), emitter(model: model("box.gltf"))],
    forces: force(pigment(image("./100% a:b.png")).rgb * loudness(audio("song"))),
)
level = band(audio("song"), 50, 500)
main = scene(shots: shot(1s, points(swarm)))
END
cp first/* second
XDG_CACHE_HOME=$scratch/cold fxc first/scene.fx --cpu none
XDG_CACHE_HOME=$scratch/warm fxc second/scene.fx --hashes >/dev/null
equal "$(find warm -type f | wc -l)" 1
(cd second && XDG_CACHE_HOME=$scratch/warm fxc scene.fx --cpu none)
cmp first/scene.pack second/scene.pack
equal "$(fxplay first/scene.pack --info | jq -r '.assets[].name' | sed 's/.*://' | sort | uniq -d)" ""
refuses 2 'box.bin' fxc first/scene.fx -o first/box.bin

# Another picture and another track, of other sizes, change the behaviour and no kernel.
cp alpha.png 'second/100% a:b.png'
cp silence.wav second/song
equal "$(fxc second/scene.fx --emit c)" "$(fxc first/scene.fx --emit c)"
equal "$(fxc second/scene.fx --hashes | grep topology)" "$(fxc first/scene.fx --hashes | grep topology)"
different "$(fxc second/scene.fx --hashes | grep behaviour)" "$(fxc first/scene.fx --hashes | grep behaviour)"
