#!/usr/bin/env bash
# A listing of digests carries the release of its pack, and is read however an editor saved it.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
need jq iconv

release=$(fxc --version | cut -d ' ' -f 2)
equal "$(play --info | jq -r .release)" "$release"
IFS=. read -ra numbers <<<"$release"
mark=$(printf 'fc%02d%02d%02d' "${numbers[@]}")
play --frames 0-2 --digest >listing
equal "$(grep -cxE "[0-2] [0-9a-f]{24}$mark [0-9a-f]{32}" listing) $(wc -l <listing)" "3 3"

# spoil FIELD: frame 1 gets another hash there
spoil() {
    awk -v field="$1" '$1 == 1 { $field = "00000000" substr($field, 9) } { print }'
}
for other in fc990103:99.1.3 8e5a07d1:0.1.0; do
    sed "s/$mark /${other%:*} /" listing >foreign
    exits 0 play --expect foreign
    for field in 2 3; do
        spoil $field <foreign >stale
        refuses 1 "frame 1: .*another release: .* ${other#*:} .* $release.*--digest" play --expect stale
    done
done
spoil 2 <listing >wrong
refuses 1 'frame 1: the state is [0-9a-f]+, but wrong has [0-9a-f]+$' play --expect wrong

for encoding in UTF-8 UTF-16LE UTF-16BE; do
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' listing; } | iconv -f UTF-8 -t $encoding >saved
    exits 0 play --expect saved
    contains out '^3 frames matched'
done

# A pack of 0.1 has no mark, and knows its assets by their names alone.
need xz
mkdir old
tar -xf "$FX_SOURCE/tests/releases/0.1/files.tar.xz" -C old ./flock.pack
old=(fxplay old/flock.pack --device cpu --frames 1)
equal "$(fxplay old/flock.pack --info | jq -r .release)" 0.1.0
refuses 1 "another release: .* $release .* 0.1.0" "${old[@]}" --expect listing
"${old[@]}" --digest | sed -E 's/^1 [0-9a-f]+/1 0123456789abcdef0123456789abcdef/' >wrong
refuses 1 'but wrong has [0-9a-f]+$' "${old[@]}" --expect wrong
cp "$FX_SOURCE/tests/pins/assets/photo.png" old
refuses 2 'would overwrite the input photo.png' "${old[@]}" -o old/photo.png
refuses 2 'would overwrite the input photo.png' fxc old/flock.pack -o old/photo.png
cmp old/photo.png "$FX_SOURCE/tests/pins/assets/photo.png"
