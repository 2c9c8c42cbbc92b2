#!/usr/bin/env bash
# Each of fxc's options.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need jq spirv-as spirv-val
mkdir scenes library
cp "$here/small.fx" scenes/a.fx

for tool in fxc fxplay; do
    exits 0 $tool --version
    contains out "^$tool [0-9]+\.[0-9]+\.[0-9]+$"
    exits 0 $tool --help
    grep -oE -- '--[a-z-]+' out | while read -r option; do
        contains "$FX_SOURCE/man/$tool.1" "^\.It .*Fl ${option#-}( |$)"
    done
    refuses 2 'was given' $tool
    refuses 2 'unknown option --bogus' $tool scenes/a.fx --bogus
    refuses 2 'unknown option -z' $tool -zz scenes/a.fx
    refuses 2 '-o needs a value' $tool scenes/a.fx -o
    refuses 2 'needs a value' $tool scenes/a.fx -o ''
    refuses 2 '--help takes no value' $tool --help=me
    refuses 2 'one file' $tool scenes/a.fx scenes/a.fx
done

exits 0 fxc -w --check scenes/a.fx
equal "$(cat out err; ls scenes)" a.fx
exits 0 fxc -w scenes/a.fx
equal "$(cat out err)" ""
cp scenes/a.fx ./-dash.fx
fxc -o /dev/stdout -- -dash.fx | cmp - scenes/a.pack
equal "$(fxc scenes/a.pack --hashes)" "$(fxc scenes/a.fx --hashes)"

fxc -D count=7 scenes/a.fx -Dspeed=3 -o set.pack --cpu none
equal "$(fxplay set.pack --info | jq -c '[.params.count.value, .params.speed.value, .builds]')" '[7,3,[]]'
exits 2 fxc scenes/a.fx -D sped=3 --check
contains err sped

sed '/^main =/,$ d' scenes/a.fx >library/parts.fx
sed -n '1 i import "parts.fx"
    /^main =/,$ p' scenes/a.fx >scenes/b.fx
exits 1 fxc scenes/b.fx --check
equal "$(fxc scenes/b.fx -I absent -I library --hashes)" "$(fxc scenes/a.fx --hashes)"

# A pack is rebuilt from the C inside it.
fxc scenes/a.fx --cpu none -o bare.pack
fxc bare.pack -o rebuilt.pack
cmp rebuilt.pack scenes/a.pack
fxc rebuilt.pack -o stripped.pack --cpu none
cmp stripped.pack bare.pack
best=$(fxplay --devices 2>/dev/null | sed -n '1s/^cpu://p')
equal "$(fxplay rebuilt.pack --info | jq -r '.builds[]')" "$best"
fxc bare.pack -o both.pack --cpu "$best,scalar"
equal "$(fxplay both.pack --info | jq -r '.builds | join(" ")')" "scalar $best"
refuses 2 'is a pack.*-o' fxc bare.pack
refuses 2 'is a pack' fxc bare.pack -o no.pack -D count=1
refuses 2 "'z80' is not one of scalar" fxc scenes/a.fx --cpu scalar,z80
refuses 2 "'' is not one of" fxc scenes/a.fx --cpu scalar,

fxc scenes/a.fx --emit ir >a.ir
contains a.ir 'store'
fxc scenes/a.fx --emit dot -o a.dot
need dot
dot -Tplain a.dot >a.plain
contains a.plain '^edge speed swarm .* max_speed '
contains a.plain '^node [0-9]+ .*"turbulence.l  strength: gusty \? 18 : 0'
fxc scenes/a.fx --emit passes | dot -Tplain | contains - 'swarm \(back\)'
fxc scenes/a.fx --emit c >a.c
cc -fsyntax-only a.c
fxc bare.pack --emit c | cmp - a.c
fxc scenes/a.fx --emit spirv | csplit -sz -f module - '/^; kernel /' '{*}'
equal "$(find . -name 'module*' | wc -l)" "$(fxplay bare.pack --info | jq .kernels)"
spirv-as --target-env vulkan1.1 module00 -o first.spv
spirv-val --target-env vulkan1.1 first.spv
refuses 2 "'png' is not one of ir, spirv, c, dot" fxc scenes/a.fx --emit png
refuses 2 '--check writes nothing' fxc scenes/a.fx --check -o no.pack
