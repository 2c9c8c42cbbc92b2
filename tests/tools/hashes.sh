#!/usr/bin/env bash
# Which edits change which hash, that values compile nothing, and that packs are reproducible.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
cp "$FX_SOURCE/examples/free_swarm.fx" scene.fx
fxc scene.fx --hashes >before
equal "$(sed -E 's/ [0-9a-f]{32}$//' before | xargs)" "topology behaviour derived appearance"
[[ ! -e scene.pack ]] || fail "--hashes alone wrote a pack"

# changes CLASSES SED-SCRIPT: the edit is left in edited.fx
changes() {
    sed -E "$2" scene.fx >edited.fx
    ! cmp -s scene.fx edited.fx || fail "$2 edits nothing"
    fxc edited.fx --hashes >after
    equal "$(paste before after | awk '$2 != $4 { print $1 }' | xargs)" "$1"
}

changes '' 's|^(swarm =)|// A remark.\n\n\1|; s/^ +/\t/'
changes '' 's/\bswarm\b/birds/g; s/\btint\b/hue/g'
changes '' '/^param tint/{h;d}; $ G'
changes '' 's/turbulence\(/&frequency: 0.02, /; s/points\(swarm, /&opacity: 1, /'
changes '' '$ a unused = simulate(from: emitter(count: 7), forces: [flock(cohesion: 3)])'
changes appearance 's/elevation: 15deg/elevation: 16deg/'
changes behaviour 's/speed = 45.0/speed = 46.0/'

printf '#!/bin/sh\necho ran >>"%s"\nexec cc "$@"\n' "$PWD/calls" >counting-cc
chmod +x counting-cc
export CC=$PWD/counting-cc XDG_CACHE_HOME=$PWD/cache
fxc scene.fx --cpu scalar
[[ -s calls ]] || fail "a cold compile ran no C compiler"
rm calls
changes appearance 's/#b4e2ff/#ff8040/'
fxc edited.fx --cpu scalar -o colour.pack --hashes | cmp - after
changes behaviour 's/strength: 18/strength: 19/'
fxc edited.fx --cpu scalar -o strength.pack
[[ ! -e calls ]] || fail "editing a value ran the C compiler"

# The hashes tell the truth: the state and the image change as they say.
digest() {
    fxplay "$1.pack" --digest --frames 5 --size 160x90 | cut -d' ' -f"$2"
}
equal "$(digest colour 2)" "$(digest scene 2)"
different "$(digest colour 3)" "$(digest scene 3)"
different "$(digest strength 2)" "$(digest scene 2)"

# From another folder, cache, time zone and locale. German writes a decimal comma.
need localedef /usr/share/i18n/locales/de_DE
mkdir "else where"
localedef -i de_DE -f ISO-8859-1 "$PWD/else where/de_DE"
german=(env "LOCPATH=$PWD/else where" LC_ALL=de_DE TZ=Asia/Tokyo)
equal "$("${german[@]}" locale decimal_point)" ,
cp scene.fx "else where"
XDG_CACHE_HOME=$PWD/other-cache "${german[@]}" fxc "$PWD/else where/scene.fx" --cpu scalar
cmp scene.pack "else where/scene.pack"

# Links and trails show a simulation, and are no part of it.
layers='links(swarm, radius: 9, per_particle: 3, limit: 500, width: 1), '
layers+='curves(trails(swarm, fraction: 0.1, samples: 32, interval: 2), taper: 0.5), '
changes 'derived appearance' "s/layers: \\[/&$layers/"
mv edited.fx scene.fx
mv after before
for edit in 'radius: 9/radius: 8' 'per_particle: 3/per_particle: 4' 'limit: 500/limit: 600' \
    'fraction: 0.1/fraction: 0.2' 'samples: 32/samples: 30' 'interval: 2/interval: 3'; do
    changes 'derived appearance' "s/$edit/"
done
changes appearance 's/width: 1/width: 2/'
changes appearance 's/taper: 0.5/taper: 0.6/'

# Nor are shadows, the sky and bloom, and they are no index either.
layers='room(size: 300), light(direction: (1, -2, -1), shadow: 0.7), instances(swarm, size: 3), '
changes appearance "s/layers: \\[/&$layers/; s/scene\\(/&sky: gradient_sky(#102030), bloom: 0.4, /"
mv edited.fx scene.fx
mv after before
fxc scene.fx --emit c >code
for edit in 'size: 300/size: 310' '-2, -1/-3, -1' 'shadow: 0.7/shadow: 0.6' 'size: 3\)/size: 4)' \
    '#102030/#302010' 'bloom: 0.4/bloom: 0.5' 'elevation: 15deg/elevation: 16deg'; do
    changes appearance "s/$edit/"
    fxc edited.fx --emit c | cmp - code
done
