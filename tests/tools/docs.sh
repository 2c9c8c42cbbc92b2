#!/usr/bin/env bash
# Every scene in the README and docs/ compiles, and every link and source path there leads to a file.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/tools/pages.sh
source "$here/pages.sh"

# A scene may name the examples' assets, the clips and the LUT of the pins, and a table.
cp -R "$FX_SOURCE"/examples/{assets,lib} "$FX_SOURCE"/examples/assets/* .
cp "$FX_SOURCE"/tests/pins/assets/{plate.webm,reel.gif,warm.cube} .
printf 'Town,Longitude,Latitude,Population\nOslo,10.7,59.9,700000\n' >towns.csv
chmod -R u+w .

for page in "$FX_SOURCE/README.md" "$FX_SOURCE"/docs/*.md; do
    while read -r link; do
        [[ -e $(dirname "$page")/$link ]] || fail "${page##*/} links to $link, which is not there"
    done < <(grep -oP '\]\(\K[^):#]+(?=[)#])' "$page" || true)
    # shellcheck disable=SC2016 # Markdown's backquotes
    while read -r path; do
        [[ -e $FX_SOURCE/$path || -e $FX_SOURCE/stdlib/$path ]] || fail "${page##*/} names $path, which is not there"
    done < <(grep -oP '`\K(stdlib|compiler|runtime|format|film|layers|render|sim|geometry|core)/[\w/]+\.\w+(?=`)' "$page" || true)
done

extract_scenes "$FX_SOURCE"
scenes=(./*-[0-9]*.fx)
((${#scenes[@]} >= 10)) || fail "found only ${#scenes[@]} scenes"
for scene in "${scenes[@]}"; do
    exits 0 fxc "$scene" --cpu none -o scene.pack
done
