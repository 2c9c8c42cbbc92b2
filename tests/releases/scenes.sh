#!/usr/bin/env bash
# The scenes of each release's docs and examples compile and play, and so does its host example.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/releases/kept.sh
source "$FX_SOURCE/tests/releases/kept.sh"
# shellcheck source=tests/tools/small_play.sh
source "$here/small_play.sh"
# shellcheck source=tests/tools/pages.sh
source "$here/pages.sh"
need pkg-config

MAKEFLAGS='' make -s -C "$FX_BUILD" install-library prefix="$PWD/usr" >/dev/null
export PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig LD_LIBRARY_PATH=$PWD/usr/lib
read -ra flags < <(pkg-config --cflags --libs fx)

check_release() {
    local scene
    ln -s "$FX_SOURCE/examples/assets" examples
    ln -s "$FX_SOURCE"/examples/assets{,/*} ../examples/lib docs
    for scene in docs/*.fx examples/*.fx; do
        echo "$scene"
        play_small "$scene" --device cpu
        grep -qxF "$empty_main" "$scene" || more_colors_than 1
    done

    cc -Wall -Wextra -Werror examples/host/host.c -o host "${flags[@]}"
    fxc examples/host/aquarium.fx -o aquarium.pack
    ./host aquarium.pack >frames.ppm
    equal "$(stat -c %s frames.ppm)" $((120 * (15 + 640 * 360 * 3)))
    # By the last frame the host has turned the school from blue to orange.
    equal "$(tail -c $((15 + 640 * 360 * 3)) frames.ppm |
        convert - -crop 200x150+220+100 -format '%[fx:mean.r > mean.g]' info:)" 1
}

for_each_release scenes check_release
