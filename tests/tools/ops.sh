#!/usr/bin/env bash
# fxc --ops, and the manual page that is made from it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need jq mandoc

fxc --ops --json >ops.json
fxc --ops std --json >library.json
query() {
    jq -rc ".operators[] | $1" "${2:-ops.json}"
}

# It lists just what the prelude names and the modules declare in public, each with a doc comment.
prelude=$(sed 's|//.*||; s/^import [^ ]*//' "$FX_SOURCE/stdlib/prelude.fx" | grep -oE '\w+')
equal "$(query .name)" "$prelude"
declared=$(sed -nE '/^private /d; s/^((componentwise |modifier )?fn |record )?(\w+)(\(| =).*/\3/p' \
    "$FX_SOURCE"/stdlib/*/*.fx | sort)
equal "$(query .name library.json | sort)" "$declared"
equal "$(query 'select(.doc == null) | "\(.file): \(.name) has no /// comment"' library.json)" ""
equal "$(jq -r '.modules[] | select(.doc == null) | "\(.name) has no opening comment"' ops.json)" ""
equal "$(jq -r '.modules[].name' ops.json | sort)" \
    "$(cd "$FX_SOURCE/stdlib" && printf 'std.%s\n' */*.fx | sed 's|/|.|; s/\.fx$//' | sort)"

# A field has a type, and a comment if its type does not say what it holds.
# shellcheck disable=SC2016 # jq's variable
equal "$(query 'select(.kind == "record") | .name as $record | .parameters[]
    | select(.type == null or (.doc == null and (.type | test("\\b(any|array|enum|function|list|record)\\b"))))
    | "\($record).\(.name)"' library.json)" ""

# Each name in a signature is one that --ops explains, and that a scene has or is told how to import.
equal "$(jq -r --slurpfile prelude ops.json '
    ([$prelude[0] | .operators[], .types[] | .name] + ["none", "true", "false"]) as $known
    | .operators[] | . as $entry
    | ([.parameters[].name] + [.signature_imports[] | sub(".*\\("; "") | scan("\\w+")]) as $own
    | [.type, (.parameters[] | .type, .default, .min, .max)] | map(. // "") | join(" ")
    | gsub("\\bfor \\w+ in\\b|\\bfn\\(\\w*\\) => \\w+"; " ")
    | gsub("\"[^\"]*\"|#\\w+|\\b[0-9][\\w.]*|\\b[a-z_]+\\.(?=[A-Z])|\\.[a-z_]\\w*|\\w+:"; " ")
    | scan("\\w+") | select(IN($known[], $own[]) | not) | "\($entry.name) shows \(.)"' library.json)" ""
mkdir signatures
query 'select(.signature_imports != []) | [.module, .name, (.signature_imports | join("; "))] | @tsv' \
    library.json | while IFS=$'\t' read -r module name imports; do
    echo "$imports" >"signatures/$module.$name.fx"
    echo "import \"signatures/$module.$name.fx\" as ${module//./_}_$name"
done >signatures.fx
echo 'main = scene(shot(1s))' >>signatures.fx
exits 0 fxc --check signatures.fx

equal "$(query 'select(.name == "emitter") | .parameters[0] | del(.doc)')" \
    '{"name":"count","qualifier":"const","type":"int | none","default":"none","min":"0","max":"4_194_304"}'
equal "$(query 'select(.name == "emitter") | [.kind, .type, .file, .module, .section, .import]')" \
    '["function","Emitter","stdlib/sim/emitter.fx","std.sim.emitter","Particles",null]'
equal "$(query 'select(.name == "emitter") | .parameters[1].default')" .sphere
equal "$(query 'select(.name == "particle") | [.kind, .type]')" '["signal","Particle"]'
equal "$(query 'select(.name == "pi") | [.kind, .type, .value]')" '["constant","float","3.141592653589793"]'
equal "$(query 'select(.name == "Particle") | .parameters[] | select(.name == "age") | .doc')" \
    "seconds since its birth"

# A name, in the prelude or not.
exits 0 fxc --ops sin
equal "$(head -n 1 out)" "componentwise fn sin(x: float)"
contains out '^    The sine'
contains out '^    Example: .*sin\('
equal "$(fxc loudness --json --ops | jq -r '.operators[].name')" loudness
exits 0 fxc --ops Force
contains out '^ +import std.sim.force \(.*Motion'
for subject in Motion force.Motion std.sim.force.Motion; do
    exits 0 fxc --ops $subject
    contains out '^record Motion\('
    contains out '^    To use it: import std.sim.force, and write force.Motion$'
done
exits 0 fxc --ops keyed
contains out '^type keyed$'

# A topic, a module, a folder, and all.
equal "$(fxc --ops cameras --json | jq -r '.operators[].name' | xargs)" "orbit look viewpoint camera_at flight"
for subject in std.core.multigrid multigrid; do
    exits 0 fxc --ops $subject
    contains out '^// import std.core.multigrid$'
    contains out '^fn solve\('
done
exits 0 fxc --ops std.geometry
contains out '^//   std.geometry.csg  +Shapes'
equal "$(grep -oE 'std\.\w+' out | sort -u)" std.geometry
exits 0 fxc --ops
equal "$(grep -m 1 '^fn' out | cut -d '(' -f 1)" "fn scene"
contains out '^//   Forces  +flock '
contains out '^// Forces$'
contains out '^//   std.core.grid '

# A user's module, with what it joins, and without what is private or is only used.
mkdir lib elsewhere
cat >lib/gusts.fx <<'END'
// Gusts.
//
// .They come and go.

import "common.fx"
import "apart.fx" as apart
import std.sim.force (Motion)

/// How hard it blows.
param strength = 2.5 in 0..10
param side: .left | .right = .right

/// A gust.
///
/// Example: gust(2)
fn gust(
    scale: float = 1, // times `strength`
) -> Force => force(scale * strength * hidden * shared * apart.other)

fn stopped(motion: Motion) => with(motion, velocity: vec3(0))

private hidden = 2

main = scene(shot(1s))
END
echo 'shared = 3' >elsewhere/common.fx
echo 'other = 4' >lib/apart.fx
fxc --ops lib/gusts.fx -I elsewhere --json >own.json
equal "$(query '[.name, .kind, .value, .doc, .example, .signature_imports[]]' own.json)" \
    '["strength","param","2.5","How hard it blows.",null]
["side","param",".right",null,null]
["gust","function",null,"A gust.","gust(2)"]
["stopped","function",null,null,null,"import std.sim.force (Motion)"]
["shared","constant","3",null,null]'
exits 0 fxc --ops lib/gusts.fx -I elsewhere
contains out '^param strength: float = 2.5 in 0\.\.10$'
contains out '^param side: \.left \| \.right = \.right$'
equal "$(cd "$FX_SOURCE" && fxc --ops stdlib/sim/simulate.fx)" "$(fxc --ops std.sim.simulate)"
equal "$(fxc --ops "$FX_SOURCE/stdlib/core/grid.fx")" "$(fxc --ops std.core.grid)"
exits 0 fxc --ops lib/gusts.fx -I elsewhere --man
contains out '^\\&\.They come'
exits 1 fxc --ops lib/gusts.fx
contains err 'lib/gusts.fx:5:.*common.fx'

refuses 1 'no operator .flok.; did you mean .flock.' fxc --ops flok
refuses 1 'did you mean .std.core.grid.' fxc --ops std.core.grd
refuses 1 'fxc --ops lists them all' fxc --ops zzzzzzzz
refuses 1 'is private to std.sim.emitter' fxc --ops launch_direction
refuses 1 'cannot read absent.fx' fxc --ops absent.fx
refuses 2 'go with --ops' fxc --json "$here/small.fx"
refuses 2 'not both' fxc --ops --json --man
refuses 2 'ops takes no --check' fxc --ops --check

cp "$FX_SOURCE"/man/*.1 "$FX_BUILD/man/fx.5" .
fxc --ops --man -o fx-ops.7
mandoc -T lint fx-ops.7
mandoc -T ascii fx-ops.7 | sed 's/.\x08//g' >page
equal "$(sed -n 's/^   \([A-Za-z]\)/\1/p' page)" "$prelude"
contains page '^FORCES$'
contains page 'const count: int | none = none in 0\.\.4_194_304,'
contains page '^ +radians\(180\) // is 3.14'
