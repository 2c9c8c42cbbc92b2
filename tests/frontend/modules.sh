#!/usr/bin/env bash
# Modules from outside: what a compile reads, and the qualified names that the tools take and give.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

# A scene reads only the modules that it uses.
library=$(find "$FX_SOURCE/stdlib" -name '*.fx' | wc -l)
fxc --emit modules "$FX_SOURCE/examples/free_swarm.fx" >listed
contains listed '^std\.layers\.points$'
equal "$(grep -E 'liquid|video|fractal|mandelbulb|julia|trails|label' listed || :)" ''
echo 'main = scene(shots: [shot(duration: 1s)])' >empty.fx
fxc --emit modules empty.fx >listed
equal "$(head -n 1 listed) $(grep -E '\.sim\.|points|sprites|shape' listed || :)" 'empty.fx '
(($(wc -l <listed) < library / 2)) || fail "an empty scene reads $(xargs <listed)"
sed -i '1i import std.sim.liquid' empty.fx
fxc --emit modules empty.fx | cmp - listed

mkdir lib other
cat >lib/sparks.fx <<'END'
param strength = 2.0
private param lift = 1.0
heat = attribute(1.5)
tint = attribute(vec3(1, 2, 3))
x = attribute(7)
private swarm = simulate(
    emitter(count: 2),
    [force((strength, lift, 0)), update(heat), update(tint), update(x)],
    rate: 10,
)
dots = group(points(swarm))
END
cat >other/sparks.fx <<'END'
private param lift = 3.0
private swarm = simulate(emitter(count: 3), [force((0, lift, 0))], rate: 10)
specks = points(swarm)
END
shown='main = scene(size: (8, 8), fps: 10, shots: [shot(duration: 2s, layers: [LAYERS])])'
printf '%s\n' 'import "lib/sparks.fx" as s' 'import "other/sparks.fx" (specks)' \
    "${shown/LAYERS/s.dots, specks}" >scene.fx
equal "$(fxc --emit modules scene.fx | head -n 4 | xargs)" 'scene.fx lib/sparks.fx other/sparks.fx std.prelude'

# No hash knows which file a declaration is in, or what a module is called.
fxc --hashes scene.fx >hashes
sed 's/ as s$/ as embers/; s/s\.dots/embers.dots/' scene.fx >renamed.fx
fxc --hashes renamed.fx | cmp - hashes
{ cat lib/sparks.fx && sed 's/lift/rise/; s/swarm/cloud/' other/sparks.fx &&
    echo "${shown/LAYERS/dots, specks}"; } >whole.fx
fxc --hashes whole.fx | cmp - hashes

# Nor the order in which attributes are declared, or that there are others.
cat >carried.fx <<'END'
heat = attribute(1.5)
tint = attribute(vec3(1, 2, 3))
fn near() { var sum = vec3(0); for p in neighbors(9) { sum += of(p, heat * tint) }; return sum }
swarm = simulate(emitter(), [update(heat, heat + dt), update(tint, near())])
main = scene(shot(2s, [points(swarm, heat, color: tint), curves(trails(swarm), heat, color: tint)]))
END
{ echo '_spare = attribute(0)' && tac carried.fx; } >reordered.fx
equal "$(fxc --hashes reordered.fx)" "$(fxc --hashes carried.fx)"

fxc scene.fx --cpu scalar -o scene.pack
play() {
    fxplay scene.pack --device cpu:scalar "$@"
}
equal "$(play --info | jq -r '.params | keys_unsorted[]' | xargs)" 's.strength s.lift sparks.lift'
equal "$(play --set sparks.lift=5 --dump sparks.lift) $(play --set sparks.lift=5 --dump s.lift)" '5 1'
exits 2 fxc scene.fx --check -D strength=1
contains err 'did you mean .s\.strength.'
play --dump s.swarm --at 1.5s >first.csv
play --dump sparks.swarm --at 1.5s >second.csv
equal "$(head -n 1 first.csv | cut -d, -f10-)" 's.heat,s.tint.x,s.tint.y,s.tint.z,s.x'
equal "$(wc -l <first.csv) $(wc -l <second.csv)" '3 4'

play --bake --cache cache 2>/dev/null
play --cache cache --dump s.swarm --at 1.5s | cmp - first.csv
play --cache cache --dump sparks.swarm --at 1.5s | cmp - second.csv

play --frames 0-1 --record all.fxt
fxtrack dump all.fxt >all.txt
contains all.txt '^class particles\.s\.swarm .* group i32  s\.heat f32  s\.tint f32x3  s\.x i32$'
equal "$(sed -n 's/^set [0-9]* name //p' all.txt | xargs)" \
    'film s.strength s.lift sparks.lift s.swarm sparks.swarm camera s.dots'
fxtrack export all.txt -o again.fxt
fxtrack dump again.fxt | cmp - all.txt
fxtrack export all.fxt --only s.swarm -o rows.csv
equal "$(tail -n 1 rows.csv | cut -d, -f11-)" '1.5,1,2,3,7'
fxtrack export all.fxt -o all.glb
contains all.glb '"name": "sparks\.swarm\.2"'

fxc scene.fx --live --cpu none -o live.pack
contains live.pack 's\.dots/opacity'
contains live.pack 'sparks\.specks/opacity'
fxc scene.fx --emit dot >scene.dot
contains scene.dot '"sparks\.swarm" -> "sparks\.specks"'

# A prefix is a word, whatever the file is called, and no two files have the same.
echo 'private param p = 1' | tee '2 ü.fx' lib/a.fx other/a.fx a_2.fx >a.fx
printf 'import "%s.fx"\n' '2 ü' lib/a other/a a_2 >stems.fx
echo 'import "a.fx" as a' | cat - empty.fx >>stems.fx
fxc stems.fx --cpu none -o scene.pack
equal "$(play --info | jq -r '.params | keys_unsorted[]' | xargs)" '_2__.p a_2.p a_3.p a_2_2.p a.p'

# The import that an error suggests mends it, from wherever the file lies.
echo 'fn lean() => strength' >other/needs.fx
sed '1i import "other/needs.fx" (lean)' scene.fx >needy.fx
exits 1 fxc --check needy.fx
# shellcheck disable=SC2016 # these are quotes
sed -n 's/.*help: add `\(.*\)`$/\1/p' err >>other/needs.fx
fxc --check needy.fx

# The import that an error suggests mends the scene, whatever the files are called.
mkdir -p mend/{a,b,c,inc/pack,show}
cd mend
echo 'fn g() => 1.0' | tee a/util.fx b/util.fx c/util.fx in.fx inc/pack/far.fx >swarm.fx
printf 'fn g() => 2.0\nlevel = gain\n' >needy.fx
# mends IMPORT...: of a scene that has a node `swarm` and a param `gain`
mends() {
    printf 'import "%s"\n' "$@" >scene.fx
    printf '%s\n' 'param gain = 1.0' 'swarm = g()' "${shown/LAYERS/}" >>scene.fx
    exits 1 fxc --check -w scene.fx
    while read -r line import; do
        sed -i "${line}c $import" scene.fx
    done < <(sed -n 's/.*or at scene.fx:\([0-9]*\) write .\(.*\).$/\1 \2/p' err)
    exits 0 fxc --check -w scene.fx
}
mends a/util.fx b/util.fx c/util.fx
mends a/util.fx in.fx
mends a/util.fx swarm.fx
mends a/util.fx needy.fx
printf '%s\n' 'time = time * 2' "${shown/LAYERS/}" >scene.fx
exits 1 fxc --check scene.fx
contains err 'add .import std.core.time as time_2. and write .time_2.time.'
echo 'import "pack/far.fx" as far' >inc/pack/near.fx
printf '%s\n' 'import "pack/near.fx" as near' '_x = g() + footprint()' "${shown/LAYERS/}" >show/scene.fx
exits 1 fxc --check show/scene.fx -I inc
contains err 'add .import "pack/far.fx" \(g\)'
contains err 'import std.core.interpolation \(footprint\). or .import std.render.primitives \(footprint\)'

# An error in a sealed file names the import that sealed it.
echo 'import "needy.fx"' >wrapper.fx
printf '%s\n' 'import "needy.fx"' 'import "wrapper.fx" as w' 'param gain = 1.0' "${shown/LAYERS/}" >scene.fx
exits 1 fxc --check scene.fx
contains err 'the import at scene.fx:2 seals this file'

# Only a node called `main` is kept from the importer.
echo 'fn main(x) => 2 * x' >twice.fx
printf '%s\n' 'import "twice.fx"' '_x = main(1)' "${shown/LAYERS/}" >scene.fx
exits 0 fxc --check scene.fx
