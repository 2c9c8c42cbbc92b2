#!/usr/bin/env bash
# Tables and point clouds in scenes: their fields, their options, edits to them, and their limit.
# tables.c has the ways in which they are saved.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

mkdir old
cd old
printf '%s\n' 'id;position;home;X;Y;Mass (kg);alive;tint' 'a;9;Oslo;1,5;2;3 kg;TRUE;#ff0000' \
    'b;8;Bodo;3;;4 kg;FALSE;#0000ff' >towns.csv
printf '%s\n' '500000.001 5400000.002 10 255 0 0' '500004.001 5400002.002 11 0 0 255' >survey.xyz
cat >a.fx <<'END'
towns = data("towns.csv", missing: -1)
picked = data("towns.csv", east: "X", rank: 2)
survey = point_cloud("survey.xyz", origin: (500_000, 5_400_000.002, 0), up: .z)
fitted = point_cloud("survey.xyz", size: 8).position
dust = simulate([emitter(points: survey, speed: 0), emitter(points: towns, speed: 0)])
main = scene(shot(1s, [points(dust, color: particle.color), points(towns)]), size: (8, 8))
END
fxc -w a.fx -o a.pack -MF a.d
contains a.d ' towns\.csv'
contains a.d ' survey\.xyz'
dump() {
    fxplay a.pack --device cpu --dump "$1" | tail -n +2 | cut -d, -f"$2" | tr ',\n' '  '
}
equal "$(dump towns 1-)" '0 9 0 1.5 2 0 true 1 0 0 1 1 8 1 3 -1 1 false 0 0 1 1 '
equal "$(dump picked 1-)" '1.5 9 3 8 '
near "$(dump fitted 1-)" '-4 -2 -1 4 2 1' 1e-6
near "$(dump dust 2-4)" '0.001 10 0 4.001 11 -2 1.5 2 0' 1e-6
cd ..

# edit FILE SCRIPT: prints the class of the change to the simulation
edit() {
    rm -rf new
    cp -R old new
    sed -i "$2" "new/$1"
    fxc --diff old/a.fx new/a.fx --json >out || true
    jq -r '"\(.simulations[0].class) \([.nodes[].classes[]?] | unique | join("+"))"' out
}
equal "$(edit towns.csv 's/$/;;\r/; 1i Towns')" 'null '
equal "$(edit survey.xyz 's/255 0 0/255 9 0/')" 'null appearance'
equal "$(edit survey.xyz 's/ 10 / 12 /' | cut -d' ' -f1)" behaviour
equal "$(edit survey.xyz '1p' | cut -d' ' -f1)" topology

# check STATUS EXPRESSION PATTERN
check() {
    echo "main = scene(shot(1s, $2))" >old/b.fx
    exits "$1" fxc --check old/b.fx
    contains err "$3"
}
check 1 'points(data("towns.csv"))' 'b\.fx:1:35: error: cannot import "towns\.csv": row 3, column E \(Y\) is'
check 1 'points([(1, 2)], size: data("towns.csv", mass: 6)[0].mass)' 'but (this|it) is a Category'
check 1 'points(data("towns.csv", mising: 0.5))' 'mising. is no parameter'
check 1 'points(data("towns.csv", separator: ";;"))' 'must be one character'
check 0 'points(point_cloud("survey.xyz"))' 'warning: in "survey\.xyz", it lies so far from the origin'

awk 'BEGIN { print "x,y"; for (i = 0; i < 4194304; i++) print "1,2" }' >old/full.csv
echo 'main = scene(shot(1s, points(simulate(emitter(points: data("full.csv"))))))' >old/b.fx
exits 0 fxc --check old/b.fx
echo 1,2 >>old/full.csv
exits 1 fxc --check old/b.fx
contains err 'it has over 4194304 rows'
# Far past the limit it is refused before it is parsed, so this first fault is never met.
{ printf 'x,y\n1,2\n1,2,3\n' && tail -n +2 old/full.csv && tail -n 20000 old/full.csv; } >long.csv
mv long.csv old/full.csv
exits 1 fxc --check old/b.fx
contains err 'it has over 4194304 rows'
