#!/usr/bin/env bash
# Every operator of the prelude has an example. Each example in the library compiles, and gives the
# value that it says it does.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
font=/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
need jq vips ffmpeg $font

fxc --ops std --json >library.json
equal "$(jq -r '.operators[] | select(.import == null and .kind != "record") | .name as $name
    | select(.example // "" | test("\\b\($name)\\b") | not) | "\(.name) has no example of itself"' \
    library.json)" ""

assets=$FX_SOURCE/tests/pins/assets
cp "$assets"/{photo.png,warm.cube} .
vips radsave photo.png studio.hdr
ffmpeg -v error -i "$assets/plate.webm" -vf scale=32:32 clip.mp4
cp "$assets/beeps.wav" song.wav
cp "$assets/wedge.obj" boat.obj
cp $font title.ttf
printf 'x,y\n1,2\n' >table.csv
cp "$FX_SOURCE/tests/fuzz/inputs/ply/text.good" scan.ply

cat >context.fx <<'END'
import std.core.morph (is_morphing)

swarm = simulate(emitter(count: 100), [flock()])

private fn is_near(got, wanted) {
    if type_of(got) == "list" {
        let misses = [for i in 0..len(got) if !all(abs(got[i] - wanted[i]) < 0.005): i]
        return len(got) == len(wanted) && len(misses) == 0
    }
    if type_of(got) == "bool" || type_of(got) == "string" {
        return got == wanted
    }
    return all(abs(got * 1.0 - wanted) <= 0.005 * max(abs(wanted), 0.1))
}

fn expect(got, wanted) {
    require(constant(bind(is_near(got, wanted), is_morphing, false)), "this is ", got)
    return got
}
END

# Each becomes a module. Its last part is given a name if it has none, and `stem.` is imported.
modules() {
    jq -r '[.modules[].name] as $modules | .operators[] | select(.example) | .module as $own
        | (.example | capture("^(?<code>.*?)(?: // is (?<value>.*)| // .*)?$")) as $parts
        | ($parts.code | capture("^(?<first>(?:[^;{]|\\{[^}]*\\})*;\\s*)*?(?<last>(?:[^;{]|\\{.*\\})*)$")
            | .last) as $last
        | $parts.code[:($parts.code | length) - ($last | length)] as $before
        | [$parts.code | gsub("\"[^\"]*\""; "") | scan("(?<![\\w.])([a-z_]+)\\.[A-Za-z]")[0]] | unique
        | map(. as $stem | select($stem != "particle" or $own == "std.sim.particle")
            | [$own, $modules[]] | map(select(endswith(".\($stem)")))[0] // empty | "import \(.); ")
        | (if $last | test("^(\\w+ =|fn |record |param )") then $last
            elif $parts.value then "_last = expect(\($last), \($parts.value))"
            else "_last = \($last)" end) as $named
        | "import \"context.fx\"; \(add // "")\($before)\($named)"' "$1"
}

check() {
    rm -f example*.fx
    modules "$1" | awk '{ print > ("example" NR ".fx"); close("example" NR ".fx")
        printf "import \"example%d.fx\" as e%d\n", NR, NR }' >scene.fx
    echo 'main = scene(shot(1s))' >>scene.fx
    exits "$2" fxc --check --no-warnings scene.fx
}

check library.json 0
(($(grep -l 'expect(' example*.fx | wc -l) >= 60)) || fail "few examples have their values checked"

sed 's|radians(180) // is 3.14|radians(180) // is 3.2|' library.json >wrong.json
check wrong.json 1
contains err 'this is 3.14'
