# shellcheck shell=bash
# After tools/common.sh: what is kept of each release, and how its packs are played.
# shellcheck source=tests/pins/listing.sh
source "$FX_SOURCE/tests/pins/listing.sh"
need xz

releases=$FX_SOURCE/tests/releases
kept_packs=(flock pool)

# for_each_release ARCHIVE FUNCTION: calls it among the archive's files, with the release's folder
for_each_release() {
    local folder top=$PWD
    for folder in "$releases"/[0-9]*; do
        echo "release ${folder##*/}"
        cd "$(mktemp -d "$top/release.XXXXXX")" || exit
        tar -xf "$folder/$1.tar.xz"
        "$2" "$folder"
    done
}

# list_kept NAME OPTION...
list_kept() {
    list_frames "$1.pack" "${@:2}"
    list_passes "$1.pack" --alpha --motion-blur 2 --frames 0-3 "${@:2}"
}

# check_packs FOLDER OPTION...
check_packs() {
    local name
    for name in "${kept_packs[@]}"; do
        list_kept "$name" "${@:2}" >listing
        diff -u "$1/$name.digest" listing || fail "$name.pack of ${1##*/} gives other bits with ${*:2}"
    done
}

# What scenes have without an import: a line for each name, with a function's parameters.
list_operators() {
    fxc --ops --json | jq -r '.operators[]
        | [.name, .kind, (select(.kind == "function") | .parameters[].name), ""] | join(",")'
}
