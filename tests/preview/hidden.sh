#!/usr/bin/env bash
# A Wayland window that is not being drawn still plays, reloads and quits. The compositor is a Weston
# of the test's own, which goes to sleep and so hides every window. It runs on Xvfb, since SDL 2.26
# crashes on one that has no keyboard.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need weston cc pkg-config "$lavapipe"
# shellcheck source=tests/tools/display.sh
source "$here/display.sh"

# shellcheck disable=SC2046 # the flags are separate words
cc -shared -fPIC -o closer.so $(pkg-config --cflags sdl2) "$FX_SOURCE/tests/preview/closer.c" -ldl
mkdir -m 700 run
export XDG_RUNTIME_DIR=$PWD/run
printf '[shell]\nlocking=false\npanel-position=none\n' >weston.ini
weston --backend=x11-backend.so --use-pixman --socket=own --config="$PWD/weston.ini" --idle-time=1 \
    --width=320 --height=240 &>weston.log &
eventually test -S run/own
unset DISPLAY SDL_RENDER_DRIVER SDL_FRAMEBUFFER_ACCELERATION
export WAYLAND_DISPLAY=own VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt
# On Wayland SDL draws with OpenGL, whose drivers leak.
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 LIBGL_ALWAYS_SOFTWARE=1
memory_in_use 50

# The file `said` also has the protocol. This looks at it from the last time that the compositor drew
# the window, for titles of new frames with several pictures between them: one that waited for each
# picture to be drawn, even with a timeout, would have a title for each.
plays_unseen() {
    kill -0 "$player" || fail "fxplay ended: $(grep -v '^\[' said)"
    awk -F '[@#]' '/ -> wl_surface.*\.frame\(/ { awaited[$3 + 0] = 1 }
        /wl_callback.*\.done/ && ($2 + 0) in awaited { delete awaited[$2 + 0]; titles = 0 }
        / -> wl_surface.*\.attach\(/ { pictures++ }
        /set_title.*frame [0-9]+ of/ { titles += pictures >= 3; pictures = 0 }
        END { exit titles < 4 }' said
}

for device in vulkan cpu; do
    echo 'main = scene(size: (64, 36), fps: 120, background: #102030,
        shots: [shot(duration: 600s)])' >scene.fx
    : >said
    LD_PRELOAD=$PWD/closer.so WAYLAND_DEBUG=client fxplay scene.fx --device $device --tier wow 2>said &
    player=$!
    eventually plays_unseen
    sed -i s/102030/302010/ scene.fx
    eventually grep -q 'reloaded in' said
    not grep "the host's memory" said
    touch close
    eventually not kill -0 "$player" 2>/dev/null
    wait "$player"
    rm close
done
