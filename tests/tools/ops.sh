#!/usr/bin/env bash
# fxc --ops, and the manual page that is made from it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need jq mandoc

fxc --ops --json >ops.json
query() {
    jq -rc ".operators[] | $1" ops.json
}

# It lists just what the library's files declare in public, and each has a doc comment.
declared=$(sed -nE '/^private /d; s/^((componentwise |modifier )?fn |record )?(\w+)(\(| =).*/\3/p' \
    "$FX_SOURCE"/stdlib/*.fx | sort)
equal "$(query .name | sort)" "$declared"
equal "$(query 'select(.doc == null) | "\(.file): \(.name) has no /// comment"')" ""

equal "$(query 'select(.name == "emitter") | .parameters[0]')" \
    '{"name":"count","qualifier":"const","type":"int","default":"4000","min":"0","max":"4_194_304","doc":null}'
equal "$(query 'select(.name == "emitter") | [.kind, .type, .file, .parameters[1].default]')" \
    '["function","Emitter","stdlib/emitter.fx",".sphere"]'
equal "$(query 'select(.name == "particle") | [.kind, .type]')" '["signal","Particle"]'
equal "$(query 'select(.name == "pi") | [.kind, .type, .value]')" '["constant","float","3.141592653589793"]'
equal "$(query 'select(.name == "Particle") | .parameters[] | select(.name == "age") | .doc')" \
    "seconds since its birth"

exits 0 fxc --ops loudness
equal "$(head -n 1 out)" "fn loudness(track: Track, smoothing: float = 50ms in 0..10s) -> float"
contains out '^    How loud a track is'
equal "$(fxc loudness --json --ops | jq -r '.operators[].name')" loudness
exits 0 fxc --ops
contains out '^// stdlib/emitter.fx: Where and how particles are born\.$'

refuses 1 'no operator .flok.; did you mean .flock.' fxc --ops flok
refuses 1 'fxc --ops lists them all' fxc --ops launch_direction
refuses 2 'go with --ops' fxc --json "$here/small.fx"
refuses 2 'not both' fxc --ops --json --man
refuses 2 'ops takes no --check' fxc --ops --check

cp "$FX_SOURCE"/man/*.1 .
fxc --ops --man -o fx-ops.7
mandoc -T lint fx-ops.7
mandoc -T ascii fx-ops.7 | sed 's/.\x08//g' >page
equal "$(sed -n 's/^   \([A-Za-z]\)/\1/p' page | sort)" "$declared"
contains page '^STDLIB/EMITTER$'
contains page 'const count: int = 4000 in 0\.\.4_194_304,'
