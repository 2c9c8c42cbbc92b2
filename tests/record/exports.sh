# shellcheck shell=bash
# fxtrack's exporters, read by other programs. The recording is small enough to work out by hand.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need assimp ffmpeg ffprobe jq midicsv

# The rig turns a quarter about Y and doubles, so its (x, y, z) is the scene's (2z + 1, 2y, -2x).
# The camera is 10 up Z and sees 90 degrees, and in frame 2 it is 10 up X.
cat >run.txt <<'END'
fxt 1
fps 4 1
class film  size u32x2  shot i32
class camera  name string  position f64x3  rotation f64x4  fov f64
class rig  name string  position f64x3  rotation f64x4  scale f64x3
class particles.bees  parent u32  id i32  at f32x3  velocity f32x3  group i32
class knob  name string  value f32
frame 0
create 1 film
set 1 size 160 80
create 2 camera
set 2 name "eye"
set 2 position 0 0 10
set 2 fov 1.5707963267948966
create 3 rig
set 3 name "a \"rig\""
set 3 position 1 0 0
set 3 rotation 0 1 0 1
set 3 scale 2 2 2
create 4 knob
set 4 name "level"
set 4 value 10
create 5 particles.bees
set 5 parent 3
set 5 at 0 1 2
frame 1
set 4 value 30
create 6 particles.bees
set 6 parent 3
set 6 id 1
set 6 at 1 -2 -3
set 6 velocity 0 0 4
set 6 group 9
frame 2
set 1 shot 1
set 2 position 10 0 0
set 2 rotation 0 1 0 1
set 4 value 15
destroy 5
END
fxtrack export run.txt -o run.fxt
export_to() {
    fxtrack export run.fxt --map position=at -o "$@"
}

refuses 1 "has no particles" fxtrack export run.fxt -o run.csv
refuses 1 "has no particles to export; --map" fxtrack export run.fxt -o blank.mp4
refuses 1 "no particles, signals or shots to export among" export_to blank.mid --only rig
refuses 2 "no class has a component 'place'" fxtrack export run.fxt -o run.csv --map position=place
export_to run.csv
equal "$(cat run.csv)" "frame,id,x,y,z,vx,vy,vz,group
0,0,5,2,0,0,0,0,0
1,0,5,2,0,0,0,0,0
1,1,-5,-4,-2,8,0,0,9
2,1,-5,-4,-2,8,0,0,9"
export_to near.csv --origin eye
equal "$(cut -d , -f 3-5 near.csv | xargs)" "x,y,z 5,2,-10 5,2,-10 -5,-4,-12 -15,-4,-2"
# Whole numbers are placed too, and a particle needs no parent to be measured from the origin.
sed 's/at f32x3/at i16x3/; /^set 5 parent/d' run.txt | fxtrack export /dev/stdin -o whole.fxt
fxtrack export whole.fxt --map position=at -o near.csv --origin eye --frames 1
near "$(tail -n +2 near.csv | cut -d , -f 3-5 | tr , ' ' | xargs)" "0 1 -8 -5 -4 -12" 1e-12
exits 0 export_to one.csv --limit 1
contains err "1 of 2 particles were left out"
equal "$(wc -l <one.csv)" 3

# No name is a formula, wherever a spreadsheet splits the line. Numbers keep their signs.
fxtrack export /dev/stdin -o names.fxt <<'END'
fxt 1
fps 1 1
class particles.=1+1  position f32x3  "@A1" i32  " +1" i32  "a;-1\x09\"=2" i32  "\xef\xbc\x9d3" i32  a-b i32
class -2,3  position f32x3
frame 0
create 1 particles.=1+1
set 1 position -1 -2.5 3
set 1 @A1 -4
create 2 -2,3
END
fxtrack export names.fxt -o names.csv
equal "$(cat names.csv)" "frame,simulation,x,y,z,'@A1,' +1,\"a;'-1"$'\t'"'\"\"=2\",'＝3,a-b
0,'=1+1,-1,-2.5,3,-4,0,0,0,0
0,\"'-2,3\",0,0,0,,,,,"

refuses 2 "holds one frame" export_to run.ply
export_to 'run##.ply'
equal "$(echo ./*.ply)" "./run00.ply ./run01.ply ./run02.ply"
assimp info run01.ply --raw >summary
near "$(sed -n 's/^M..imum point *(\(.*\))/\1/p' summary | xargs)" "-5 -4 -2 5 2 0" 0

export_to run.mid
equal "$(midicsv run.mid | grep -v '_track\|_file')" '0, 0, Header, 1, 3, 960
1, 0, Title_t, "shots"
1, 0, Tempo, 500000
1, 0, Marker_t, "shot 0"
1, 960, Marker_t, "shot 1"
2, 0, Title_t, "level"
2, 0, Control_c, 0, 20, 0
2, 480, Control_c, 0, 20, 127
2, 960, Control_c, 0, 20, 32
3, 0, Title_t, "bees"
3, 0, Note_on_c, 0, 96, 40
3, 480, Note_on_c, 10, 36, 127
3, 960, Note_off_c, 0, 96, 0
3, 1440, Note_off_c, 10, 36, 0'

# keys NODE KIND: the numbers of a node's first and last key, as Assimp reads them
keys() {
    sed -n "/<NodeAnim node=\"$1\"/,/<\/NodeAnim>/p" dump | grep -A 1 "<$2Key " | grep -v '[<]\|^--' |
        sed -n '1p;$p' | xargs
}
# A quaternion and its negative are one rotation. This picks the one whose largest part is positive.
upright() {
    xargs -n 4 | awk '{ most = 1; for (i = 2; i <= 4; i++) if ($i ^ 2 > $most ^ 2 + 1e-3) most = i
        sign = $most < 0 ? -1 : 1; print sign * $1, sign * $2, sign * $3, sign * $4 }' | xargs
}
for format in glb fbx; do
    export_to run.$format
    assimp info run.$format --raw >summary
    contains summary '^Cameras: *1$'
    contains summary 'a "rig"'
    assimp dump run.$format dump -x >/dev/null
    near "$(keys eye Position)" "0 0 10 10 0 0" 1e-5
    near "$(keys bees.0 Scaling) $(keys bees.1 Scaling)" "1 1 1 0 0 0 0 0 0 1 1 1" 0
    near "$(keys bees.1 Position | cut -d ' ' -f 1-3)" "-5 -4 -2" 1e-5
    # FBX's cameras look along X, which is a quarter turn more.
    turns=$([[ $format == glb ]] && echo "0 0 0 1 0 0.70711 0 0.70711" || echo "0 0.70711 0 0.70711 0 1 0 0")
    near "$(keys eye Rotation | upright)" "$turns" 1e-4
done

# gltf FILE JQ-FILTER
gltf() {
    head -c $((20 + $(od -An -tu4 -j 12 -N 4 "$1"))) "$1" | tail -c +21 | jq -c "$2"
}

# crowd COUNT: a recording of so many particles
crowd() {
    { printf 'fxt 1\nfps 1 1\nclass dot  position f32x3\nframe 0\n' && seq -f 'create %.0f dot' "$1"; } |
        fxtrack export /dev/stdin -o crowd.fxt
}
crowd 5001
fxtrack export crowd.fxt -o crowd.glb
equal "$(gltf crowd.glb '[.nodes[] | select(.mesh)] | length')" 5001
crowd 100001
refuses 2 'over 100000 particles.*--limit' fxtrack export crowd.fxt -o crowd.fbx

# variant SED-SCRIPT OUTPUT [OPTION]...
variant() {
    sed "$1" run.txt | fxtrack export /dev/stdin -o variant.fxt
    fxtrack export variant.fxt --map position=at -o "${@:2}"
}
# A camera sees all of a scene, however large or small.
variant 's/^set 3 position 1 /set 3 position 3e6 /' large.glb
equal "$(gltf large.glb '.cameras[0].perspective | .zfar > 3e6 and .znear == 0.1')" true
variant 's/^set 3 position 1 /set 3 position 3e6 /' large.fbx
far=$(od -An -tf8 -N 8 -j $(($(grep -obaF FarPlane large.fbx | cut -d : -f 1) + 36)) large.fbx)
near "$far" "$(gltf large.glb '.cameras[0].perspective.zfar')" 0
variant 's/position 0 0 10/position 0 0 0.05/; s/^set 3 position 1/set 3 position 0/; s/scale 2 2 2/scale 0.01 0.01 0.01/' \
    small.glb --frames 0 --radius 0.001
equal "$(gltf small.glb '.cameras[0].perspective.znear < 0.001')" true

# Far from the origin, particles keep their places in doubles, and past those they are refused.
variant 's/^set 3 position 1 /set 3 position 1000000001 /' far.csv --frames 0
near "$(tail -n 1 far.csv | cut -d , -f 3-5 | tr , ' ')" "1000000005 2 0" 1e-6
variant 's/^set 3 position 1 /set 3 position 1000000001 /' far.ply --frames 0
near "$(od -An -tf8 -N 24 -j $(($(grep -obaF end_header far.ply | cut -d : -f 1) + 15)) far.ply | xargs)" \
    "1000000005 2 0" 1e-6
contains far.ply '^property double x'
refuses 2 'too far from the origin.*--local' variant 's/^set 3 position 1 /set 3 position 1e20 /' gone.csv

# The centre of each bright spot in a frame's left and right halves.
spots() {
    ffmpeg -nostdin -v error -i run.mkv -vf "select=eq(n\,$1)" -frames:v 1 -pix_fmt gray -f rawvideo - |
        od -An -v -tu1 -w160 | awk '{ for (x = 1; x <= NF; x++) if ($x > 100) {
            half = x > 80; n[half]++; sx[half] += x - 0.5; sy[half] += NR - 0.5 } }
            END { for (h = 0; h < 2; h++) if (n[h]) print sx[h] / n[h], sy[h] / n[h] }' | xargs
}
export_to run.mkv --codec ffv1
near "$(spots 0)" "100 32" 0.3
near "$(spots 1)" "63.33 53.33 100 32" 0.3
near "$(spots 2)" "85.33 50.67" 0.3
export_to run.mp4
equal "$(ffprobe -v error -show_entries stream=codec_name,width,height,r_frame_rate,nb_frames \
    -of csv=p=0 run.mp4)" "h264,160,80,4/1,3"
refuses 2 "no camera 'ear'" export_to other.mp4 --camera ear
[[ ! -e other.mp4 ]] || fail "a video was left"
no_temporaries
