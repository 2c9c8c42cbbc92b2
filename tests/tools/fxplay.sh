#!/usr/bin/env bash
# Each of fxplay's options that needs no encoder, display or Vulkan driver.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need jq script
fxc "$here/small.fx" -o scene.pack --hashes >hashes

# info FILTER OPTION...
info() {
    fxplay scene.pack --info "${@:2}" | jq -cr "$1"
}
equal "$(info '[.frames, .fps, .size, .duration, .assets]')" '[60,30,[96,54],2,[]]'
equal "$(info '.hashes | to_entries[] | "\(.key) \(.value)"')" "$(cat hashes)"
equal "$(info .params.count)" \
    '{"type":"int","value":200,"range":[1,100000],"const":true,"doc":"How many \"birds\" fly."}'
equal "$(info '[.frames, .fps_ratio, .size]' --fps 30000/1001 --size 7x5)" '[60,[30000,1001],[7,5]]'
equal "$(info '[.frames, .fps_ratio]' --fps 12.5)" '[25,[25,2]]'
(($(info .memory_bytes --size 1000x1000) >= $(info .memory_bytes) + 4 * (1000 * 1000 - 96 * 54)))

# sets SETTING VALUE
sets() {
    near "$(info "[.params.${1%%=*}.value] | flatten | join(\" \")" --set "$1")" "$2" 1e-6
}
sets speed=1_0.5 10.5
sets speed=1e2 100
sets speed=90deg 1.570796
sets length=500ms 0.5
sets length=4s 4
sets 'offset=( 4, -5, 6 )' '4 -5 6'
sets offset=4,5,6 '4 5 6'
sets offset=7 '7 7 7'
sets 'tint=#ff8000' '1 0.215861 0 1'
sets 'tint=#0A000033' '0.003035 0 0 0.2'
sets tint=0.1,0.2,0.3 '0.1 0.2 0.3 1'
sets tint=0.5 '0.5 0.5 0.5 1'
equal "$(info .params.gusty.value --set gusty=false)" false
equal "$(info .frames --set length=4s)" 120
for setting in speed= speed=fast speed=nan speed=1e999 speed=0x10 speed=_1 speed=1,2 speed=true \
    speed=201 offset=1,2 'offset=(1,2,3' offset=1,2,3,4,5 'tint=#fff' 'tint=#ggg000' gusty=1; do
    refuses 2 "${setting%%=*}" fxplay scene.pack --info --set "$setting"
done
refuses 2 'fxc -D count' fxplay scene.pack --info --set count=5
refuses 2 "no param 'sped'.*speed" fxplay scene.pack --info --set sped=5
refuses 2 'NAME=VALUE' fxplay scene.pack --info --set speed

# --set gives the bits that compiling the value gives, and a scene plays as its pack does.
quick=(--digest --frames 10)
for setting in speed=400deg 'tint=#b4e2ff80' gusty=false; do
    digest=$(fxplay scene.pack "${quick[@]}" --set "$setting")
    equal "$digest" "$(fxplay "$here/small.fx" "${quick[@]}" -D "$setting" -I .)"
    different "$digest" "$(fxplay scene.pack "${quick[@]}")"
done
refuses 2 'for a scene' fxplay scene.pack --info -D speed=1

equal "$(fxplay scene.pack --dump level --at 500ms)" 1.5
equal "$(fxplay scene.pack --dump shifted --at 1)" "2 4 6"
equal "$(fxplay scene.pack --dump scaled --at 9s --set speed=0.1)" 0.30000000000000004
refuses 2 "no 'swam'.*swarm" fxplay scene.pack --dump swam
fxplay scene.pack --dump swarm --at 1s --set speed=5 >swarm.csv
contains <(head -n 1 swarm.csv) '^id,x,y,z,vx,vy,vz,age,group'
equal "$(tail -n +2 swarm.csv | cut -d, -f1)" "$(seq 0 199)"
near "$(awk -F, 'NR > 1 { v = sqrt($5^2 + $6^2 + $7^2); if (v > top) top = v; age = $8 }
    END { print top, age }' swarm.csv)" '5 1' 1e-4
equal "$(fxplay scene.pack --dump swarm --set active=0)" "$(head -n 1 swarm.csv)"

fxplay scene.pack --digest >all
equal "$(sed -E 's/( [0-9a-f]{32}){2}$//' all)" "$(seq 0 59)"
fxplay scene.pack --digest --frames 50-59:4,3 --frames 3-4 --threads 3 --device cpu >some
equal "$(cat some)" "$(grep -E '^(3|4|50|54|58) ' all)"
equal "$(fxplay scene.pack --digest --at 0.7)" "$(grep '^21 ' all)"
# Twice the shutter at twice the rate puts the sample at the same time.
equal "$(fxplay scene.pack --digest --fps 60 --shutter 1 --frames 20 | cut -d' ' -f2-)" \
    "$(sed -n 's/^10 //p' all)"
equal "$(fxplay scene.pack --expect all)" "60 frames matched all"
equal "$(fxplay scene.pack --expect all --frames 9)" "1 frame matched all"
{ echo '# A remark'; echo; tac some; } | sed 's/$/\r/' >remarked
equal "$(fxplay scene.pack --expect remarked)" "5 frames matched remarked"
refuses 1 'frame 3: the state is' fxplay scene.pack --expect some --set speed=1
refuses 1 'frame 3: the state matches' fxplay scene.pack --expect some --size 50x50
refuses 1 'does not list frame 5' fxplay scene.pack --expect some --frames 3-5
refuses 1 'no frame 50' fxplay scene.pack --expect some --set length=1s
refuses 1 'lists no frames' fxplay scene.pack --expect <(echo)
refuses 1 'frame 3 twice' fxplay scene.pack --expect <(cat some some)
refuses 1 ':2: expected FRAME' fxplay scene.pack --expect <(head -c 100 all)

exits 0 fxplay scene.pack --stats stats.json --frames 5,20 --threads 2
equal "$(cat out err)" ""
# Frame 5 is at step 10, and making step 0 counts too.
equal "$(jq -c '[.frames, .steps, [.by_frame[] | [.frame, .steps]]]' stats.json)" \
    '[2,42,[[5,12],[20,30]]]'
equal "$(jq '[.step_seconds, .frame_seconds, ([.by_pass[].seconds] | add), .peak_buffer_bytes,
    .wall_seconds - .step_seconds - .frame_seconds] | min > 0' stats.json)" true
contains stats.json '"device": "cpu .*2 threads'
fxplay scene.pack --dump swarm --at 1s --stats stats.json >/dev/null
equal "$(jq .steps stats.json)" 61

exits 0 fxplay --devices
contains out '^cpu:scalar$'
contains err Vulkan
equal "$(fxplay "$here/small.fx" --device cpu:scalar --digest --frames 21)" "$(grep '^21 ' all)"
refuses 3 'no native build for scalar' fxplay scene.pack --device cpu:scalar --digest

for wrong in --device=gpu --device=cpu:z80 --device=vulkan:x --device=auto:1 --threads=0 \
    --threads=-1 --size=10 --size=0x4 --size=4x4x4 --size=4294967300x1 --fps=0 --fps=1/0 --fps=x \
    --frames=3-1 --frames=1-5:0 '--frames=1,' --frames=-1 --at=-1 --at=2deg --at=soon; do
    refuses 2 "^fxplay: ${wrong%%=*}: " fxplay scene.pack --digest "$wrong"
done
refuses 2 'do not go together' fxplay scene.pack --info --digest
refuses 2 'do not go together' fxplay scene.pack --dump swarm -o no.png
refuses 2 'do not go together' fxplay scene.pack --digest --at 1 --frames 1
refuses 2 '--frames needs' fxplay scene.pack --frames 1

# On a terminal, a long run draws a bar with an estimate.
TERM=xterm script -qfc 'exec fxplay scene.pack --set length=3600s --stats no.json' /dev/null \
    </dev/null &>terminal &
eventually grep -qE '\[[#-]+\] +[0-9]+% frame [0-9]+ of 108000, [0-9]+:[0-9]{2} left' terminal
