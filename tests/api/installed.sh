#!/usr/bin/env bash
# libfx as it is installed: what it exports and needs, and hosts that are built with pkg-config.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

need pkg-config c++ nm readelf strip convert
MAKEFLAGS='' make -s -C "$FX_BUILD" install-library prefix="$PWD/usr" >/dev/null
export PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig LD_LIBRARY_PATH=$PWD/usr/lib
read -ra flags < <(pkg-config --cflags --libs fx)
read -ra static_flags < <(pkg-config --static --cflags --libs fx | sed 's/-lfx /-l:libfx.a /')
strict=(-Wall -Wextra -Wconversion -pedantic -Werror)

# Each library defines the functions that the header declares, and nothing else.
cc -std=c99 "${strict[@]}" -fsyntax-only usr/include/fx.h
cc -E -P usr/include/fx.h | grep -oE '\<fx_[a-z0-9_]+\(' | tr -d '(' | sort -u >declared
contains declared '^fx_tree_sequence$'
nm -jD --defined-only usr/lib/libfx.so | sort | diff declared -
nm -jg --defined-only usr/lib/libfx.a | grep -v '^$\|:$' | sort | diff declared -
# The tools link that static library, and neither bring nor look at any more of the runtime.
nm -jg --defined-only "$FX_BUILD/fxplay" >symbols
contains symbols '^fx_player_open$'
exits 1 grep -E '^fx_(player_new|pack_read)$' symbols
exits 1 grep -rE --exclude-dir=fxc '#include "(runtime|format|compiler)/' "$FX_SOURCE/tools"

readelf -d usr/lib/libfx.so >dynamic
contains dynamic 'SONAME.*\[libfx\.so\.0\]'
grep NEEDED dynamic >needed
exits 1 grep -vE '\[(lib(c|m|dl|pthread|cjson|xxhash|zstd)\.so|ld-linux)' needed
strip -o stripped.so usr/lib/libfx.so
size=$(stat -c %s stripped.so)
((size < 400000)) || fail "libfx takes $size bytes"
# Small as it is, debuggers and profilers can unwind through each of its functions.
readelf --debug-dump=frames stripped.so | sed -n 's/.* FDE .* pc=\([0-9a-f]*\)\.\..*/\1/p' | sort >unwound
nm -D --defined-only stripped.so | cut -d' ' -f1 | sort -u >entries
equal "$(comm -23 entries unwound)" ''

cat >main.cpp <<'END'
#include <fx.h>
#include <iostream>
int main() { std::cout << fx_version() << ' ' << fx_is_pack("text", 4) << '\n'; }
END
c++ -std=c++11 "${strict[@]}" main.cpp -o from_cpp "${static_flags[@]}"
equal "$(LD_LIBRARY_PATH='' ./from_cpp)" "$(pkg-config --modversion fx) 0"

# The example: its caption slides in and later goes, and the school turns from blue to orange.
cc "${strict[@]}" "$FX_SOURCE/examples/host/host.c" -o host "${flags[@]}"
fxc "$FX_SOURCE/examples/host/aquarium.fx" -o aquarium.pack
./host aquarium.pack >frames.ppm
frame_size=$((15 + 640 * 360 * 3))
equal "$(stat -c %s frames.ppm)" $((120 * frame_size))
# holds FRAME AREA EXPRESSION
holds() {
    dd if=frames.ppm bs=$frame_size skip="$1" count=1 status=none |
        convert - -crop "$2" -format "%[fx:$3]" info:
}
caption=100x30+30+303
equal "$(holds 0 $caption 'maxima.r < 0.1')" 1
equal "$(holds 30 $caption 'maxima.r > 0.9 && minima.b > 0.25')" 1
equal "$(holds 119 $caption 'minima.b < 0.15')" 1
school=200x150+220+100
equal "$(holds 0 $school 'mean.r < 0.8 * mean.g')" 1
equal "$(holds 119 $school 'mean.r > mean.g')" 1
refuses 1 'host: .*is not a pack' ./host main.cpp

# With its kernels linked in, a host loads nothing and draws the same, even if the C compiler is
# free to fuse. Either way, frames after the first few allocate nothing.
fxc "$FX_SOURCE/tests/api/layers.fx" -o layers.pack
fxc layers.pack --cpu none -o bare.pack
fxc bare.pack --emit c -o kernels.c
cc -O2 -march=native -Wall -Wextra -Werror -c kernels.c
cc -D_GNU_SOURCE -I"$FX_SOURCE" "$FX_SOURCE"/tests/api/{frugal,show}.c kernels.o -o frugal "${flags[@]}"
read -r digest loads early later < <(./frugal layers.pack)
((loads > 0 && early > 0)) || fail "nothing was counted: $loads loads, $early allocations"
equal "$later" 0
read -r linked_digest loads early later < <(./frugal bare.pack link)
equal "$linked_digest $loads $later" "$digest 0 0"
# Nor does one that confines them: another process loads them.
read -r confined_digest loads early later < <(./frugal layers.pack confine)
equal "$confined_digest $loads $later" "$digest 0 0"
refuses 2 'linked into the program cannot be confined' ./frugal bare.pack link,confine
refuses 3 'no native build' ./frugal bare.pack
refuses 1 'kernels are not among those linked' ./frugal aquarium.pack link

# Without names there is nothing to find, unless --live takes them from the nodes.
fxc "$FX_SOURCE/tests/api/layers.fx" -D named=false -o plain.pack
refuses 2 "no layer 'dots'.*--live" ./frugal plain.pack
fxc "$FX_SOURCE/tests/api/layers.fx" -D named=false --live -o live.pack
equal "$(./frugal live.pack | cut -d' ' -f1)" "$digest"
