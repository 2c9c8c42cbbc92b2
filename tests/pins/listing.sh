# shellcheck shell=bash
# After tools/common.sh: hashes of what a pack gives, with no word of the release that plays it.
need ffmpeg

# list_frames PACK OPTION...
list_frames() {
    fxplay "$@" --digest | sed '/^#/d'
}

# list_passes PACK OPTION...: a hash of the pixels of all frames for the colour, and for each pass.
# They are comments, so that --expect still reads the listing.
list_passes() {
    local folder pass inputs=()
    folder=$(mktemp -d passes.XXXXXX)
    fxplay "$@" -o "$folder/#.png" --passes depth,normal,id
    for pass in png depth.exr normal.exr id.exr; do
        inputs+=(-i "$folder/%d.$pass")
    done
    ffmpeg -nostdin -v error "${inputs[@]}" -map 0 -map 1 -map 2 -map 3 -f streamhash -hash md5 - |
        cut -d= -f2 | paste -d' ' <(printf '# %s\n' color depth normal id) -
}
