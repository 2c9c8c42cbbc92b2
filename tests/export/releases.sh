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
