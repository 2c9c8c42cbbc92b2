#!/usr/bin/env bash
# fxc --diff, and the manual's recipes for git and for CI, run as they are printed.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need git jq "$lavapipe"

mkdir old new
cp "$FX_SOURCE/examples/assets/logo.png" old
echo 'fn gust(strength) => force((strength, 0, 0))' >old/parts.fx
cat >old/a.fx <<'END'
import "parts.fx"
tint = pigment(image("logo.png"))
swarm = simulate(emitter(count: 9), [gust(keys(0s: 1, 1s: 2, 2s: 3, curve: .hold))], rate: 10)
wakes = trails(swarm, samples: 8)
main = scene(shots: [shot(duration: 4s, layers: [points(swarm, color: tint), curves(wakes)])])
END

# edited STATUS SED-SCRIPT: leaves the JSON in `out`
edited() {
    cp old/* new
    sed -i "$2" new/*.fx
    exits "$1" fxc --diff old/a.fx new/a.fx --json
}
nodes() {
    jq -r '[.nodes[] | "\(.change) \(.name) \(.classes // [] | join("+"))"] | join(", ")' out
}
edits() {
    jq -r '[.nodes[].edits[] | "\(.path): \(.old) > \(.new)"] | join(", ")' out
}
restart() {
    jq -c '.simulations[] | [.name, .class, .source_time]' out
}

edited 0 's/, /, \/\/ why\n/g; s/4s/4000ms/'
equal "$(nodes)" ''
edited 0 's/swarm/flock_of_birds/g'
equal "$(nodes)" 'added flock_of_birds , changed wakes , changed main , removed swarm '

# A held key takes effect at its own time, which is within a step of where the state first differs.
edited 1 's/2s: 3/2s: 4/; s/samples: 8/samples: 9/; s/color: tint/&, size: 9/'
equal "$(nodes)" 'changed swarm behaviour, changed wakes derived+appearance, changed main appearance'
equal "$(edits)" 'forces[0].strength: 2s: 3 > 2s: 4, samples: 8 > 9, shots[0].layers[0].size: null > 9'
near "$(jq '.simulations[0].source_time' out)" 2.05 0.051
exits 1 fxc --diff old/a.fx new/a.fx
contains out '^simulation swarm: simulate again from 2(\.1)?s '

edited 1 's/\[gust/[drag(), gust/'
equal "$(edits) $(restart)" 'forces[0]: null > drag() ["swarm","topology",0]'
edited 1 's/strength, 0, 0/strength, 5, 0/'
equal "$(nodes)" 'changed gust behaviour'
cp old/* new
cp "$FX_SOURCE/docs/gallery/logo.jpg" new/logo.png
exits 1 fxc --diff old/a.fx new/a.fx --json
equal "$(nodes) $(restart)" 'changed tint appearance ["swarm",null,null]'
edited 1 's/trails/trials/'
contains err '^new/a.fx:4:9: error'
refuses 2 'takes two scenes' fxc --diff old/a.fx

# Names are qualified, so that two files may have the same, and imports are compared too.
rm new/*
echo 'private size = 2; fn push() => force((size, 0, 0))' >old/wind.fx
echo 'private size = 3; fn push() => force((0, size, 0)); fn dots(of) => points(of, size: 4)' >old/rise.fx
cat >old/a.fx <<'END'
import "wind.fx" as air
import "rise.fx" (dots)
import std.core.math (abs)
swarm = simulate(emitter(count: 9), [air.push()], rate: 10)
main = scene(shots: [shot(duration: 4s, layers: [dots(swarm)])])
END
edited 1 's/size = 2/size = 5/; s/size = 3/size = 6/; s/size: 4/size: 7/'
equal "$(nodes)" 'changed air.size behaviour, changed rise.size , changed rise.dots appearance'
edited 1 's/"wind.fx"/"rise.fx"/'
equal "$(jq -c '.nodes[0] | [.name, .edits[0].old, .edits[0].new]' out)" \
    '["import air","import \"wind.fx\" as air","import \"rise.fx\" as air"]'
contains out '"name": "air.push"'
edited 0 's/(abs)/(abs, min)/; s/air/breeze/'
equal "$(nodes)" "added import breeze , changed import std.core.math , removed import air , changed swarm ,\
 added breeze.size , added breeze.push , removed air.size , removed air.push "

# recipe HEADING: the first shell block under it
recipe() {
    awk -v heading="## $1" '/^## / { is_here = $0 == heading }
        /^```/ { if (is_open) exit; is_open = is_here; next } is_open' "$FX_SOURCE/docs/scenes-in-git.md"
}

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q repository
cd repository
git config user.name test
git config user.email test@localhost
recipe Git | sh -e
recipe CI >check-scenes
mkdir 'две сцены'
scene='две сцены/small.fx'
echo 'param speed = 45.0 in 0..200' >'две сцены/speed.fx'
sed '/offset\|level/d; s/^param speed.*/import "speed.fx"/' "$here/small.fx" | fxc --fmt - >"$scene"
sh check-scenes "$scene"
git add .
git commit -qm first
git show --ext-diff >../log
contains ../log '^added swarm$'
sh check-scenes

sed -i 's/size: 70/size: 71/' "$scene"
sed -i 's/45.0/46.0/' 'две сцены/speed.fx'
git diff >../log
contains ../log '^changed swarm: behaviour$'
contains ../log '^    from.size in emitter\(\): 70 -> 71$'
contains ../log '^    45.0 -> 46.0$'
equal "$(git diff --no-ext-diff --numstat "$scene" | cut -f1,2 | xargs)" '1 1'
exits 1 sh check-scenes
cat out err | contains - 'frame 0'

git checkout -q .
echo 'spare = 1' >>"$scene"
exits 1 sh check-scenes
contains err 'spare. is not used'
echo 'broken = (' >>"$scene"
git diff >../log
contains ../log '^the new version does not compile: .*never closed'
git checkout -q .
sed -i 's/fps: 30/fps:30/' "$scene"
exits 123 sh check-scenes
contains out 'not in the canonical layout'

git checkout -q .
git mv "$scene" 'две сцены/other.fx'
sed -i 's/size: 40/size: 41/' 'две сцены/other.fx'
git diff -M HEAD >../log
contains ../log '^changed main: appearance$'
