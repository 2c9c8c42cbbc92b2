#!/usr/bin/env bash
# make, given fxc's depfile, rebuilds a pack when any of its inputs changes, whatever their names.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
unset MAKEFLAGS MAKELEVEL

# shellcheck disable=SC2016 # these are names
names=('two words' 'c#' 'pay$day' '12:30' '100%' 'a=b' 'a|b' 'take[1]' 'why?' 'back\ slash' 'сцена')
mkdir lib
forms=('' ' as m#' ' (n#)')
for i in "${!names[@]}"; do
    echo "param n$i = $i" >"lib/${names[i]}.fx"
    echo "import \"${names[i]//\\/\\\\}.fx\"${forms[i % 3]//#/$i}"
done >scene.fx
cp "$FX_SOURCE/examples/assets/logo.png" .
cat >>scene.fx <<'END'
param aspect = 1
logo = image("logo.png")
main = scene(shots: [shot(duration: 1s)])
END
printf '%s\n' 'scene.dot: ; fxc scene.fx -w -I lib --emit dot -o $@ -MF scene.d --inputs list' \
    '-include scene.d' >Makefile

make -s
equal "$(tr '\0' '\n' <list)" "$(printf '%s\n' scene.fx && printf 'lib/%s.fx\n' "${names[@]}" && echo logo.png)"
for input in scene.fx logo.png lib/*; do
    touch -d 2001-01-01 scene.fx logo.png lib/*
    touch -d 2002-01-01 scene.dot
    exits 0 make -q
    touch -d 2003-01-01 "$input"
    exits 1 make -q
done

# Files that are gone and no longer wanted do not stop make.
rm lib/*
echo 'main = scene(shots: [shot(duration: 1s)])' >scene.fx
make -s
equal "$(cat scene.d)" $'scene.dot: \\\n  scene.fx'

# A failed compile names the places where a missing file could appear.
echo 'import "gone.fx"' >>scene.fx
exits 1 fxc scene.fx -I lib --check --inputs list
equal "$(tr '\0' ' ' <list)" 'scene.fx gone.fx lib/gone.fx '

refuses 2 'name one with -o' fxc scene.fx --check -MF scene.d
refuses 2 'both name' fxc scene.fx -o x -MFx
exits 2 fxc scene.fx -MF scene.fx
contains err 'would overwrite the input'
no_temporaries
