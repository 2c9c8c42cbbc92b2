# shellcheck shell=bash
# What the tests of exports and farms share. Sourcing it leaves reel.pack in an empty folder.
# shellcheck source=tests/tools/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../tools/common.sh"
need sox

# x265 never frees its own settings.
echo leak:libx265 >known-leaks
export LSAN_OPTIONS=suppressions=$PWD/known-leaks:print_suppressions=0

sox -D -n -r 44100 -c 2 -b 16 beep.wav synth 0.1 square 1000 vol 0.5 pad 1.001 1
cp "$FX_SOURCE/tests/export/reel.fx" .
# These tests run side by side, and the first builds the kernels for all.
mkdir -p "$XDG_CACHE_HOME"
flock "$XDG_CACHE_HOME" fxc reel.fx

play() {
    fxplay reel.pack --device cpu "$@"
}

# pixels FILE PIXEL-FORMAT OD-TYPE [FFMPEG-OPTION]...: its samples, one a line
pixels() {
    local decoder=()
    [[ $1 != *.webm ]] || decoder=(-c:v libvpx-vp9) # FFmpeg's own drops the alpha
    ffmpeg -nostdin -v error "${decoder[@]}" -i "file:$1" "${@:4}" -f rawvideo -pix_fmt "$2" - |
        od -An -v -t"$3" -w"${3:1}"
}

# What tells a file from one that has replaced it.
identities() {
    stat -c '%i %y %n' -- "$@"
}
