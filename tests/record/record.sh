# shellcheck shell=bash
# fxplay --record against --dump, --plan, the scene's own formulas and Vulkan; and fxtrack's text.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq "$lavapipe"

fxc -w "$FX_SOURCE/tests/record/scene.fx" -o scene.pack
fxplay scene.pack --device cpu --record run.fxt
fxtrack info run.fxt >summary
equal "$(jq -c '[.complete, .frames, .fps, .duration]' summary)" '[true,20,10,2]'

# value FILE FRAME NAME COMPONENT
value() {
    fxtrack dump "$1" --frames "$2" | awk -v name="\"$3\"" -v component="$4" '
        $3 == "name" && $4 == name { object = $2 }
        $2 == object && $3 == component { $1 = $2 = $3 = ""; print substr($0, 4) }'
}

# The second shot plays the simulation backward, from 1s.
fxtrack export run.fxt -o 'own#.csv' --local
for frame in $(seq 0 19); do
    time=$(fxplay scene.pack --plan --frames "$frame" | jq '.samples[0]')
    equal "$(value run.fxt "$frame" film time)" "$time"
    source_time=$(value run.fxt "$frame" swarm time)
    near "$source_time" "$(jq -n "if $time < 1 then $time else 2 - $time end")" 1e-12
    fxplay scene.pack --device cpu --dump swarm --at "$source_time" | cmp - "own$frame.csv"
    equal "$(value run.fxt "$frame" level value)" "$(fxplay scene.pack --dump level --at "$time")"
done
equal "$(wc -l <own7.csv)" 13

VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt fxplay scene.pack --device vulkan --record vulkan.fxt
cmp run.fxt vulkan.fxt
fxplay scene.pack --device cpu --record drawn.fxt --motion-blur 4 --digest >digests
equal "$(wc -l <digests)" 20
cmp run.fxt drawn.fxt

# In frame 15 the shot's time is 0.525 and the clip's 0.475.
near "$(value run.fxt 15 rig position)" "14.75 5 0" 1e-12
near "$(value run.fxt 15 rig rotation)" "0 0.1650476 0 0.9862856" 1e-7 # 19 degrees about Y
equal "$(value run.fxt 15 rig scale)" "1 0.5 1"
near "$(value run.fxt 15 camera position) $(value run.fxt 15 camera fov)" "260 0 0 0.8770279" 1e-7
equal "$(value run.fxt 15 film shot) $(value run.fxt 15 top position)" "1 0 300 0"
equal "$(value run.fxt 5 rig position)$(value run.fxt 5 top position)" ""

# Going forward, a particle is born whenever it is new or younger than it was.
fxtrack export run.fxt -o forward.fxt --frames 0-9 --only swarm
births=$(awk -F, 'FNR == 1 { frame++; next }
    { births += seen[$1] != frame - 1 || frame == 1 || $8 < age[$1]; seen[$1] = frame; age[$1] = $8 }
    END { print births }' own?.csv)
((births > 12)) || fail "no particle was born again"
equal "$(fxtrack info forward.fxt | jq '[.classes[].created] | add')" "$births"

# What is passed over is folded into the frames that are kept.
fxplay scene.pack --device cpu --record some.fxt --frames 3-19:4
fxtrack export run.fxt --frames 3-19:4 -o a.csv
fxtrack export some.fxt -o b.csv
cmp a.csv b.csv
fxtrack dump run.fxt --frames 3-19:4 | fxtrack export /dev/stdin -o narrowed.fxt
fxtrack export narrowed.fxt -o b.csv
cmp a.csv b.csv
fxtrack export run.fxt --frames 7,19 -o a.csv
fxtrack export some.fxt --frames 4-9:3,12-14,16-99 -o b.csv
cmp a.csv b.csv

# With no simulation there is no need of a device.
fxplay scene.pack --device vulkan --record only.fxt --record-only cameras,spin --set spin=2
equal "$(fxtrack info only.fxt | jq -c '[.classes[].created]')" '[1,2,0,0,1,0]'
equal "$(value only.fxt 0 spin value) $(value only.fxt 0 spin range)" "2 0 6"

cat >morph.fx <<'END'
level = 1.0
lamp = light()
a = group(lamp, position: (level, 0, 0))
main = scene(fps: 10, shots: [
    shot(duration: 1s, layers: [a, group(lamp), group(lamp)], camera: orbit(distance: 100)),
    shot(duration: 1s, layers: [group(lamp), lamp, time > 1 ? a : lamp], transition: .morph,
        camera: orbit(distance: 200)),
])
END
fxc morph.fx --cpu none -o morph.pack
fxplay morph.pack --record morph.fxt
near "$(value morph.fxt 14 camera position)" "0 0 145" 1e-9
equal "$(value morph.fxt 14 film transition) $(value morph.fxt 0 'main#2' scale)" '"morph" 1 1 1'

# Groups are there while their side of a choice is, whether `?:` or an index makes it.
cat >choice.fx <<'END'
a = group(light(), position: (1, 0, 0))
b = group(light(), position: (2, 0, 0))
c = group(b, position: (10, 0, 0))
main = scene(fps: 1, shots: [
    shot(duration: 2s, layers: time < 1 ? a : c),
    shot(duration: 3s, layers: [c, a, b][int(time)]),
])
END
fxc choice.fx --cpu none
fxplay choice.pack --record choice.fxt
places() {
    for name in a b c; do
        value choice.fxt "$1" $name position | sed "s/^/$name=/; s/ 0 0$//"
    done | xargs
}
equal "$(for frame in 0 1 2 3 4; do places $frame; done | paste -sd '|')" \
    'a=1|b=12 c=10|b=12 c=10|a=1|b=2'

echo 'dots = [for count in 2..4: points(simulate(from: emitter(count: count)))]
main = scene(fps: 1, shots: [shot(duration: 1s, layers: dots)])' >unnamed.fx
fxplay unnamed.fx --record unnamed.fxt
fxtrack export unnamed.fxt -o unnamed.csv
equal "$(tail -n +2 unnamed.csv | grep -c '')" 5
equal "$(fxplay unnamed.fx --dump dots.2 | tail -n +2 | grep -c '')" 3

# A double is 1.7e10 coarse this far out, and the eye is 1000 - 3 from the rig.
cat >far.fx <<'END'
rig = group(light(), position: (3, 4, 0))
world = coordinate_frame([rig, viewpoint("eye", look((1000, 0, 0), 0))], origin: (8.514e25, 0, 0))
main = scene(fps: 1, shots: [shot(duration: 1s, layers: world, camera: camera_at(world, "eye"))])
END
fxc far.fx --cpu none -o far.pack
fxplay far.pack --record far.fxt
refuses 2 "a camera is so far from the origin.*--origin camera" fxtrack export far.fxt -o far.glb
fxtrack export far.fxt -o far.glb --origin rig
equal "$(tail -c +21 far.glb | jq -c '.nodes[] | select(.name == "camera").translation')" "[997,-4,0]"
refuses 2 "has no camera, group or simulation 'rig'" fxtrack export run.fxt -o a.glb --origin rig

# The second layer repeats the first, and the third shows the swarm in another place.
sed 's/layers: \[dots\]/layers: [dots, dots, rig]/' "$FX_SOURCE/tests/record/scene.fx" >twice.fx
fxc twice.fx -o twice.pack
fxplay twice.pack --device cpu --record twice.fxt
equal "$(fxtrack info twice.fxt | jq -c '[.classes[6:][].name]')" '["particles.swarm","particles.swarm#3"]'
equal "$(value twice.fxt 7 'swarm#3' scale)" "1 0.5 1"
fxtrack export twice.fxt -o twice.csv --frames 7 --local --only swarm
for name in swarm 'swarm#3'; do
    sed -n "s/^7,$name,//p" twice.csv | cmp - <(tail -n +2 own7.csv)
done

fxtrack dump run.fxt >run.txt
sed 's/$/\r/' run.txt >crlf.txt
fxtrack export crlf.txt -o again.fxt
cmp run.fxt again.fxt

head -c "$(($(wc -c <run.fxt) / 2))" run.fxt >cut.fxt
exits 0 fxtrack info cut.fxt
equal "$(jq .complete out)" false
last=$(jq .last_frame out)
contains err "cut.fxt was cut short: it is whole up to frame $last\$"
exits 0 fxtrack export cut.fxt -o mended.fxt
fxtrack dump mended.fxt | cmp - <(fxtrack dump run.fxt --frames "0-$last")

cp run.fxt damaged.fxt
at=$(grep -obaF DELT run.fxt | sed -n '6s/:.*//p')
printf 'oops' | dd of=damaged.fxt bs=1 seek=$((at + 40)) conv=notrunc status=none
refuses 1 "damaged.fxt: chunk DELT of frame 5, at byte $at, is damaged" fxtrack info damaged.fxt
refuses 1 "of frame 5" fxtrack export damaged.fxt -o damaged.csv
[[ ! -e damaged.csv ]] || fail "half an export was left"

# bad_text MESSAGE LINE...
bad_text() {
    printf '%s\n' 'fxt 1' 'fps 30 1' 'class a  n u8x2' 'frame 1' 'create 1 a' "${@:2}" >bad.txt
    refuses 1 "bad.txt:$1" fxtrack export bad.txt -o bad.fxt
    [[ ! -e bad.fxt ]] || fail "half a recording was left"
}
bad_text "6: '256' is not a number of type u8" 'set 1 n 256 0'
bad_text "6: '-1' is not a number of type u8" 'set 1 n -1 0'
bad_text "6: 'n' is of type u8x2, so it cannot take 3" 'set 1 n 1 2 3'
bad_text "6: the object must be from 1 to 16777215" 'create 16777216 a'
bad_text "6: the frame must be from 0 to 2147483646" 'frame 2147483647'
bad_text "7: object 1 does not exist" 'destroy 1' 'destroy 1'
bad_text "6: .* nor its text form in UTF-8" $'class "caf\xe9"'
bad_text "6: a line ends with CR alone" $'# gone\rdestroy 1'
bad_text "6: there is a no-break space" $'destroy\xc2\xa01'
bad_text "6: frame 1 cannot follow frame 1" 'frame 1'

cp run.fxt kept.fxt
refuses 2 "no 'swam' to record.*swarm" fxplay scene.pack --record kept.fxt --record-only swam
refuses 3 "" fxplay scene.pack --record kept.fxt --device vulkan
cmp run.fxt kept.fxt
refuses 2 "to render film.mp4, use -o" fxplay scene.pack --record film.mp4
refuses 2 "needs --record" fxplay scene.pack --record-only swarm
refuses 2 "would overwrite" fxplay scene.pack --record scene.pack
refuses 3 "cannot write /dev/full" fxplay scene.pack --device cpu --record /dev/full
refuses 1 "scene.pack is not a recording" fxtrack info scene.pack
refuses 2 "there are 20, from 0 to 19" fxtrack export run.fxt --frames 20-30 -o none.csv
refuses 2 "does not end in" fxtrack export run.fxt -o run.obj
refuses 2 "--camera does not go with .glb" fxtrack export run.fxt -o run.glb --camera top
no_temporaries

# An array that a layer draws is recorded on both of the layer's clocks.
cat >array.fx <<'END'
dots = points(map(3, fn(i) => record(x: time, y: scene_time, id: 7 + i, alive: i != 1)))
main = scene(size: (8, 8), fps: 2, shots: [shot(2s), shot(1s, dots)])
END
fxplay array.fx --device cpu --shutter 0 --record array.fxt
fxtrack export array.fxt -o 'array#.csv' --frames 5
equal "$(tail -n +2 array5.csv | cut -d, -f1-3 | xargs)" "7,0.5,2.5 9,0.5,2.5"
