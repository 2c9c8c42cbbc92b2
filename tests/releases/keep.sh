#!/usr/bin/env bash
# FX_BUILD=BUILD keep.sh SOURCE: keeps what the release that was built from SOURCE makes, in a folder
# named for its version. It is run once for a release, and what it keeps is never made again.
source_tree=$(realpath "$1")
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/releases/kept.sh
source "$FX_SOURCE/tests/releases/kept.sh"
# shellcheck source=tests/tools/pages.sh
source "$here/pages.sh"

kept=$releases/$(fxc --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)
mkdir "$kept"

# archive NAME FILE...: they are frozen, so they are kept from linters and from bulk edits.
archive() {
    tar --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner -c "${@:2}" | xz -9e >"$kept/$1.tar.xz"
}

for name in "${kept_packs[@]}"; do
    fxc "$releases/$name.fx" -I "$FX_SOURCE/tests/pins/assets" --cpu x86-64,arm64 -o "$name.pack"
    list_kept "$name" --device cpu >"$kept/$name.digest"
    fxplay "$name.pack" --device cpu --bake --cache "$name.bake"
done
fxplay flock.pack --device cpu --frames 0-14:2 --record flock.fxt
fxtrack dump flock.fxt >flock.dump
archive files ./*.pack ./*.bake flock.fxt flock.dump

list_operators >"$kept/operators"

# The examples' assets are left out: any picture and sound of the same names will serve.
mkdir docs examples
(cd docs && extract_scenes "$source_tree")
cp -R "$source_tree"/examples/{*.fx,lib,host} examples
archive scenes docs examples
