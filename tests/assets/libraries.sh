#!/usr/bin/env bash
# A scene with no assets loads none of the libraries that read them, in any of its processes.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need sox

readers='lib(av(format|codec|util|filter)|sw(scale|resample)|vips|OpenEXR|assimp|fontconfig'
readers+='|freetype|harfbuzz|fribidi|woff2|glib|lcms|webp)'

# loads COMMAND...: lists in `loaded` what it and its children link or open
loads() {
    rm -f log.*
    exits 0 env LD_DEBUG=files LD_DEBUG_OUTPUT="$PWD/log" "$@"
    sed -n 's/.*file=\([^ ]*\).*/\1/p' log.* | sort -u >loaded
    contains loaded libxxhash
}

loads_no_reader() {
    loads "$@"
    equal "$(grep -E "$readers" loaded || :)" ""
}

cp "$here/small.fx" scene.fx
loads_no_reader fxc scene.fx
loads_no_reader fxplay scene.pack --device cpu --frames 0 --digest
loads_no_reader fxplay scene.pack --device cpu --frames 0 -o frame.png
loads_no_reader fxplay scene.fx --device cpu --frames 0 --digest

# What a child opens as it runs is seen. Sound needs a decoder to compile, and none to play.
sox -n beep.wav synth 0.1 sine 440
echo 'main = scene(size: (8, 8), audio: audio("beep.wav"), shots: shot(1s))' >beep.fx
loads fxplay beep.fx --device cpu --frames 0 --digest
contains loaded "$readers"
fxc beep.fx
loads_no_reader fxplay beep.pack --device cpu --frames 0 --digest
