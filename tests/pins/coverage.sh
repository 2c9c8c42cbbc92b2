#!/usr/bin/env bash
# Every layer, force and other part of a scene is in a pinned scene, with each of its choices.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq

fxc --ops --json >ops.json
sed 's|//.*||' "$FX_SOURCE"/tests/pins/*.fx >scenes

# Operators whose parameters have the same name and choices, such as `blend`, share their code for
# them, so a choice counts in a call of any of those.
unpinned() {
    jq -r --rawfile scenes "$1" '
        def is_part: .type | IN("Layer", "Force", "Emitter", "Shape", "Mesh", "Path", "Trails",
            "Camera", "Image", "Video", "Track", "color");
        def calls: "\\b\(.name)(?<list>\\((?:[^()]|\\g<list>)*\\))" as $call
            | [$scenes | match($call; "g").string] | add // "";
        def lacks($pattern): test($pattern) | not;
        [.operators[] | select(.file != "stdlib/core/builtin.fx" and (.kind | IN("function", "constant")))]
            as $all
        | ($all[] | select(is_part) | (if .kind == "function" then "\\(" else "\\b" end) as $after
            | .name | select(. as $name | $scenes | lacks("(?<![.\\w])\($name)\($after)"))),
          ($all[] | select(.name == "scene") | calls as $calls | .parameters[].name
            | select(. as $name | $calls | lacks("\\b\($name):")) | "scene(\(.))"),
          ([$all[] | calls as $calls | .name as $owner | .parameters[]?
                | {$calls, $owner, name, choices: [.type // "" | scan("\\.\\w+")]}]
            | group_by([.name, .choices])[] | (map(.calls) | add) as $calls | .[0] as $first
            | $first.choices[] | select(. as $choice | $calls | lacks("\\\($choice)\\b"))
            | "\($first.owner)(\($first.name): \(.))")' ops.json | xargs
}

missing=$(unpinned scenes)
[[ -z $missing ]] || fail "no scene in tests/pins has these: $missing"

# Each of the three kinds of gap is found.
sed -E 's/\b(wind|links)\(/other(/; s/vignette:/other:/; s/\.wrap\b/.other/' scenes >fewer
equal "$(unpinned fewer)" "wind links scene(vignette) boundary(mode: .wrap)"
